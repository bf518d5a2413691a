"""Checking the ageing, fitness and closure that a graph is to grow with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate.plan import Plan
from nx_gpa.model.weights import Rule, Weights
from nx_gpa.support.checks import check_memory, real_number
from nx_gpa.support.messages import Option, refusal

# Tables of age and fitness, each with a copy or two while it is made.
_BYTES_PER_NODE = 48


@dataclass(frozen=True, eq=False)
class Effects:
    """The factor at each age from 1, each node's fitness, and the chance of closing a triangle."""

    by_age: NDArray[np.float64] | None
    fitness: NDArray[np.float64] | None
    closure: float


def make_effects(
    plan: Plan, age: Rule | None, fitness: Any, closure: float, inherited: Any = ()
) -> Effects | None:
    """Return the effects, or None if there are none.

    The first nodes have the `inherited` fitnesses in place of any that are drawn.
    """
    if real_number("closure", closure) > 1:
        raise refusal(Option("closure"), f" is a chance, so must be at most 1; got {closure!r}")
    if age is None and fitness is None and not closure:
        return None
    check_memory(_BYTES_PER_NODE * plan.n, f"the weights of {plan.n:,} nodes", "lower n")
    by_age = None
    if age is not None:
        # Internal edges follow the last node, and so see one more step.
        oldest = plan.n - len(plan.start.received) + any(plan.internal)
        by_age = Weights(age, "age").every(np.arange(1.0, oldest + 1))
    by_node = None if fitness is None else _fitnesses(plan, fitness, inherited)
    return Effects(by_age, by_node, float(closure))


def _fitnesses(plan: Plan, fitness: Any, inherited: Any) -> NDArray[np.float64]:
    given = fitness
    # A distribution that is not frozen can be called, to freeze it.
    if hasattr(fitness, "rvs") and not callable(fitness):
        given = fitness.rvs(size=plan.n, random_state=np.random.default_rng(plan.random))
        given = np.append(inherited, given[len(inherited) :])
    elif isinstance(fitness, Mapping | str) or not hasattr(fitness, "__len__"):
        raise TypeError(
            "fitness must be one number for each node, in order, or a frozen distribution such as "
            f"scipy.stats.gamma(2); got {type(fitness).__name__}"
        )
    try:
        values = np.array(given, float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"fitness must hold only numbers: {error}") from None
    if values.shape != (plan.n,):
        got = f"{len(values):,}" if values.ndim == 1 else f"shape {values.shape}"
        raise refusal(Option("fitness"), f" must have one number a node, {plan.n:,}; got {got}")
    if not (is_valid := (values >= 0) & (values < np.inf)).all():
        node = int(is_valid.argmin())
        raise ValueError(
            f"the fitness of node {node:,} is {values[node]}; fitnesses must be finite numbers of "
            "at least 0, so correct it, or draw from a distribution with no values below 0"
        )
    return values
