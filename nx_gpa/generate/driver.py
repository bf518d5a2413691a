"""What the drivers of both growth kernels share: the state, the listed weights and the errors."""

from typing import Any

import numpy as np

from nx_gpa.generate import schedule
from nx_gpa.generate.pair_table import remember_pairs, slots_for
from nx_gpa.generate.plan import Plan
from nx_gpa.model.preference import Preference
from nx_gpa.model.weights import Rule, Weights
from nx_gpa.support.checks import check_memory
from nx_gpa.support.messages import Message, Option

_NEVER = 2**62
_WEIGHTS_PER_CALL = 2**18


class Driver:
    """One graph in the making. `weights` lists b as far as the kernel has needed it."""

    def __init__(self, plan: Plan, b: Rule, state_type: np.dtype) -> None:
        self.plan, self._source, self.weights = plan, Weights(b), np.empty(0)
        line_from, slope = (isinstance(b, Preference) and b.linear_tail) or (_NEVER, 0.0)
        self.states = np.zeros(1, state_type)
        self.state = state = self.states[0]
        state["random"], state["line_from"], state["slope"] = plan.random, line_from, slope
        state["node"], state["n"] = len(plan.start.received), plan.n
        state["m"], state["m_extras"] = plan.m
        state["internal"], state["internal_extras"] = plan.internal
        state["first_edges"] = len(plan.start.edges)
        must_differ = any(plan.internal) and not plan.multigraph
        self.slots = slots_for(plan.n_edges + len(plan.start.edges)) if must_differ else 0

    def check_fits(self, needed: float, other_cure: str = "") -> None:
        """Refuse a graph whose arrays, with the table of pairs, would not fit in memory."""
        check_memory(
            needed + 8 * self.slots,
            f"{self.plan.n:,} nodes and {self.plan.n_edges:,} edges",
            Message("lower ", Option("n"), " or ", Option("m"), other_cure),
        )

    def pair_table(self) -> Any:
        """Return the joined pairs: none in a multigraph, and None without internal edges."""
        pairs = np.zeros(self.slots, np.uint64) if any(self.plan.internal) else None
        if self.slots and len(self.plan.start.edges):
            remember_pairs(pairs, self.plan.start.edges)
        return pairs

    def list_weights(self, highest: int) -> int:
        """List b a little past the highest degree. Return the first k whose weight is unknown."""
        end = highest + highest // 2 + 32
        listed = min(end, int(self.state["line_from"]) + 1)
        check_memory(
            8 * (listed - len(self.weights)),
            f"the weights of a node that has received {highest:,} edges",
            "lower n, or bend b into a line with PowerLinear",
        )
        while (known := len(self.weights)) < listed:
            asked = np.arange(known, min(listed, known + _WEIGHTS_PER_CALL), dtype=float)
            fresh = self._source.usable(asked)
            self.weights.resize(known + len(fresh), refcheck=False)  # In place: it may be huge.
            self.weights[known:] = fresh
            if len(fresh) < len(asked):
                if len(self.weights) <= highest:
                    raise self._source.complaint(len(self.weights))
                return len(self.weights)
        if not np.isfinite(float(self.weights[-1]) + float(self.state["slope"]) * end):
            raise ValueError(f"b(k) overflows by k = {end}; rescale b")
        return end

    def dead_end(self, status: int, other_cure: str = "") -> ValueError:
        """Return the error for a kernel that has found no target or no free pair."""
        if status == schedule.NO_FREE_PAIR:
            return ValueError(
                f"{self.state['owed']:,} internal edges are left, but every two nodes with a "
                f"weight above 0 are joined already; lower internal, {other_cure}"
                "or raise the degree cap in b"
            )
        return ValueError(
            f"node {self.state['node']:,} found too few targets with a weight above 0; "
            f"make b(0) positive, raise the degree cap in b, {other_cure}or lower m"
        )
