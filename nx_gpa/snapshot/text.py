"""What a fit of degrees prints. Each function reads a finished result, and changes nothing."""

from typing import Any

from nx_gpa.inference.posterior import Posterior
from nx_gpa.model.exponents import LIGHT_GAMMA
from nx_gpa.snapshot.correction import Corrected
from nx_gpa.support.report import Report, format_interval

# No data tell one exponent above this from another.
MOST_EXPONENT = 100
_HANDFUL = 10
_XI_AT_BOUND = 0.99
_FORMULAS = {
    "power-linear": (
        "b(k) = k^alpha + epsilon up to k0, then slope beta",
        ("alpha", "epsilon", "k0", "beta"),
    ),
    "linear": ("b(k) = k + epsilon", ("epsilon",)),
    "power": ("b(k) = k^alpha + epsilon", ("alpha", "epsilon")),
    "uniform": ("b(k) = 1", ()),
}
_FAMILY_NAMES = {"smooth": "smooth (any shape)", "zipf": "Zipf (a pure power law)"}


def spell(posterior: Posterior, name: str) -> str:
    """Return a parameter with its median and 95% interval."""
    interval = posterior.interval(name)
    if name in ("gamma", "tail_index"):
        value = format_interval(interval, MOST_EXPONENT)
    elif name == "xi":  # Below this, a tail is simply light.
        value = format_interval([round(end, 4) for end in interval], most=float("inf"))
    else:
        value = format_interval(interval)
    return f"{name} {'is' if value[0].isalpha() else '='} {value}"


def size_note(outcome: Corrected | str | None, limit: Posterior, n_nodes: int) -> str | None:
    """Say whether a fit was corrected for finite size. `limit` is the posterior without that."""
    if not isinstance(outcome, Corrected):
        return outcome and (
            "if the network is still growing, hubs this large may not have their final share of "
            f"the edges yet; not corrected for that, as {outcome}"
        )
    part = f", in {outcome.share:.0%} of the draws" * (outcome.share < 1)
    note = (
        f"corrected for finite size, with graphs of {outcome.n:,} nodes that each send "
        f"{outcome.m:.3g} edges{part}; without that, {spell(limit, 'xi')}"
    )
    return note + "; larger graphs take too long to grow, so this may overcorrect" * (
        outcome.n < n_nodes
    )


def preference_report(fit: Any) -> Report:
    """Report on a `PreferenceFit`."""
    answer = _doubts(fit, check_bears_on_tail=not fit.is_averaged) + _tail_answer(fit)
    if fit.is_averaged and fit.check().verdict == "does not fit":
        answer.append(
            f"The {fit.formula} rule DOES NOT FIT these degrees, so do not rely on its parameters. "
            "The tail is read from all the rules that were weighed."
        )
    answer.append(
        "A snapshot shows a rule that could have grown the network, not the one that did."
    )
    details = {"data": _data(fit), "tail": _tail(fit)}
    if len(fit.families) > 1:
        ranked = sorted(fit.families.items(), key=lambda item: -item[1])
        shares = (f"{_FAMILY_NAMES.get(name, name)} {share:.0%}" for name, share in ranked)
        details["weighed"] = [f"rules, by how well each predicts the data: {', '.join(shares)}"]
    details["rule"] = _rule(fit)
    if fit.size_note:
        details["size"] = [" ".join(fit.size_note.split())]
    return Report(answer, details | {"check": [repr(fit.check())]})


def zipf_igp_report(fit: Any) -> Report:
    """Report on a `ZipfIGPFit`."""
    fitted, left_out = fit.fitted.n_nodes, fit.degrees.n_nodes - fit.fitted.n_nodes
    body = f"k^-alpha theta^k up to u; theta = 1 with probability {fit.p_power_law:.2f}"
    details = {
        "data": _data(fit),
        "fitted": [
            f"{fitted:,} nodes with {fit.degrees.label} {fit.min_degree:,} or more"
            + f"; {left_out:,} below that are left out" * (left_out > 0)
        ],
        "body": [body, *(spell(fit, name) for name in ("alpha", "theta", "u"))],
        "tail": [spell(fit, "xi"), spell(fit, "sigma"), *_few_above_threshold(fit)],
        "check": [repr(fit.check())],
    }
    answer = [*_doubts(fit, check_bears_on_tail=True), f"{fit.title}: medians [95% intervals]"]
    return Report(answer, details)


def _doubts(fit: Any, *, check_bears_on_tail: bool) -> list[str]:
    doubts = []
    if check_bears_on_tail and fit.check().verdict == "does not fit":
        doubts.append("THE MODEL DOES NOT FIT these degrees, so do not rely on the estimates.")
    if complaint := fit.diagnostics.complaint:
        doubts.append(f"NOT CONVERGED: {complaint}.")
    return doubts


def _tail_answer(fit: Any) -> list[str]:
    if not fit.draws["xi"].any():
        return ["Under this rule, the tail of the degrees is lighter than any power law."]
    median, lower, upper = fit.interval("gamma")
    if median > LIGHT_GAMMA:
        surely = "" if lower > LIGHT_GAMMA else "probably "
        return [
            f"The tail is {surely}light or cut off: among the largest degrees, up to "
            f"{fit.degrees.degrees[-1]:,}, the share of nodes {surely}falls faster than "
            f"degree^-{LIGHT_GAMMA}."
        ]
    answer = [
        "At the largest degrees, the share of nodes falls about as degree^-gamma, where "
        f"{spell(fit, 'gamma')} (median and 95% interval)."
    ]
    if upper > LIGHT_GAMMA:
        answer.append("That interval includes light tails, so this need not be a power law.")
    if median < 2:
        answer.append(
            "No steady growth gives a gamma below 2: the hubs hold most of the edges, and the mean "
            "degree would keep rising as the network grew."
        )
    return answer


def _data(fit: Any) -> list[str]:
    return [fit.degrees.describe(), *fit.degrees.notes]


def _tail(fit: Any) -> list[str]:
    if not fit.draws["xi"].any():
        return ["xi = 0"]
    lines = [
        f"{spell(fit, 'gamma')} (how fast the share of nodes at a degree falls)",
        f"{spell(fit, 'tail_index')} (gamma - 1: how fast the share above a degree falls)",
        f"{spell(fit, 'xi')} (1 / tail_index)",
    ]
    tied = fit.finite_size or fit.average_survival is None
    if tied and _XI_AT_BOUND < fit.interval("xi")[0] <= 1:
        lines.append(
            "xi is at its bound for steady growth: a few hubs take much of the graph, and these "
            "are the exponents of a far limit, not of the degrees at hand"
        )
    return lines


def _rule(fit: Any) -> list[str]:
    label, fitted, total = fit.degrees.label, fit.fitted.n_nodes, fit.degrees.n_nodes
    k = f"k = {label}" + (f" - {fit.offset:,}" if fit.offset else "")
    used = f"fitted to all {total:,} nodes"
    if fitted < total:
        used = (
            f"fitted to the {fitted:,} nodes with {label} {fit.min_degree:,} or more; the "
            f"{total - fitted:,} below that are taken as they are"
        )
    if fit.formula is None:
        return [f"a smooth curve b(k), where {k}; smooth_band() lists it", used]
    formula, names = _FORMULAS[fit.formula]
    return [
        f"{fit.formula}: {formula}, where {k}",
        *(spell(fit, name) for name in names),
        used,
        *_few_above_threshold(fit),
    ]


def _few_above_threshold(fit: Any) -> list[str]:
    if fit.threshold is None:
        return []
    above = fit.degrees.at_least(int(fit.threshold) + 1).n_nodes
    nodes = "1 node" if above == 1 else f"{above} nodes"
    line = f"its last part rests on a handful of nodes: {nodes} above degree {fit.threshold:,.0f}"
    return [line] * (above <= _HANDFUL)
