"""Driving the kernel that grows by classes of degree."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.generate import pool, schedule
from nx_gpa.generate.driver import Driver
from nx_gpa.generate.plan import Plan
from nx_gpa.model.weights import Rule
from nx_gpa.support.threads import stop_if_cancelled, thread_count


def grow_edges(plan: Plan, b: Rule) -> NDArray[np.int64]:
    """Return the new edges, in the order in which they arrived."""
    return _Growth(plan, b, keep_edges=True).run().edges


def grow_degrees(plan: Plan, b: Rule) -> DegreeCounts:
    """Return the counts of received edges in the graph that `grow_edges` would make."""
    growth = _Growth(plan, b, keep_edges=False).run()
    plain = growth.state["plain"]
    ends = growth.buckets["end"][: plain + 1].astype(np.int64)
    hubs, hub_counts = np.unique(growth.received[: ends[-1]], return_counts=True)
    return DegreeCounts(
        np.append(np.arange(plain), hubs), np.append(ends[:-1] - ends[1:], hub_counts), degree="in"
    )


class _Replayer:
    """Turns one log of swaps into edges on a second thread, while the kernel fills the other."""

    def __init__(self, plan: Plan, order: NDArray[np.int32], edges: NDArray[np.int64]) -> None:
        work = min(schedule.WORK_PER_CALL, plan.n_edges + plan.n * plan.start.birth)
        size = 2 * (work + plan.largest_step + plan.start.birth)
        self.log, self._spare = np.empty((2, size, 3), np.int32)
        self._order, self._unwritten = order, edges
        self._helper: ThreadPoolExecutor | None = None
        self._pending: Future[None] | None = None

    def replay(self, moves: int, *, more_to_come: bool) -> None:
        """Take the moves in `log`. Unless more are to come, return with everything written."""
        if self._pending:
            self._pending.result()
        if more_to_come and thread_count() > 1:
            self._helper = self._helper or ThreadPoolExecutor(1)
            self._pending = self._helper.submit(self._write, self.log[:moves])
            self.log, self._spare = self._spare, self.log
        else:
            self._write(self.log[:moves])

    def _write(self, log: NDArray[np.int32]) -> None:
        self._unwritten = self._unwritten[pool.replay(log, self._order, self._unwritten) :]


class _Growth(Driver):
    def __init__(self, plan: Plan, b: Rule, *, keep_edges: bool) -> None:
        super().__init__(plan, b, pool.STATE)
        first, birth = len(plan.start.received), plan.start.birth
        # More plain buckets save memory and rejections, and make each rebuild dearer.
        spacing = 8 + int(plan.n_edges ** (1 / 3) / 2)
        self.plain_below = birth + spacing
        hubs = min(plan.n, first + 2 * plan.n_edges // spacing + plan.largest_step + 2)
        self.check_fits(
            4 * hubs + keep_edges * (16 * plan.n_edges + 8 * plan.n),
            ", or count only the degrees with nx_gpa.gpa_degrees" * keep_edges,
        )
        self.received = np.empty(hubs, np.int32)
        self.received[:first] = plan.start.received
        self.order: Any = None
        self.edges: Any = None
        if keep_edges:
            self.order = np.arange(plan.n, dtype=np.int32)
            self.edges = np.empty((plan.n_edges, 2), np.int64)
        self.replayer = None
        if keep_edges and not plan.multigraph and not any(plan.internal):
            self.replayer = _Replayer(plan, self.order, self.edges)
        self.repeats = np.zeros(plan.n, np.int32) if plan.multigraph else None
        self.pairs = self.pair_table()
        self.buckets = np.zeros(self.plain_below + 64, pool.BUCKET)
        self.buckets["end"][0] = first
        self.state["birth"] = birth

    def run(self) -> "_Growth":
        drawn = np.empty(min(self.plan.largest_step, self.plan.n), np.uint64)
        replayer = self.replayer
        status = schedule.NEEDS_WEIGHTS
        while status != schedule.DONE:
            if status == schedule.NEEDS_WEIGHTS:
                self._place_waiting_nodes()
            elif status != schedule.PAUSED:
                raise self.dead_end(status)
            stop_if_cancelled()
            self.state["moves"] = 0
            status = pool.grow(
                self.states,
                self.buckets,
                self.received,
                self.weights,
                drawn,
                self.plan.per_node,
                *((replayer.log, None, None) if replayer else (None, self.order, self.edges)),
                self.repeats,
                self.pairs,
            )
            if replayer:
                replayer.replay(self.state["moves"], more_to_come=status == schedule.PAUSED)
        return self

    def _place_waiting_nodes(self) -> None:
        """Extend the buckets past the highest degree, and sort the nodes beyond them into place."""
        known = int(self.state["buckets"])
        waiting = self.received[: self.buckets["end"][known]]
        end = self.list_weights(max(int(waiting.max()), self.plan.start.birth))
        while True:
            pool.add_buckets(self.states, self.buckets, self.weights, self.plain_below, end)
            if self.buckets["lowest"][self.state["buckets"]] >= end:
                break
            self.buckets = np.append(self.buckets, np.zeros_like(self.buckets))
        falling = np.argsort(-waiting, kind="stable")
        waiting[:] = waiting[falling]
        if self.order is not None:
            self.order[: len(falling)] = self.order[falling]
        added = self.buckets[known : self.state["buckets"] + 1]
        added["end"] = np.searchsorted(-waiting, -added["lowest"], side="right")
