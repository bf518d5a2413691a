"""What a fit of dated edges prints."""

from typing import Any

import numpy as np

from nx_gpa.history.ladder import label
from nx_gpa.history.likelihood import EFFECTS
from nx_gpa.snapshot.text import spell
from nx_gpa.support.report import Report, format_number, listed

_NAMES = {
    "degree": "degree",
    "age": "age",
    "idle": "time since the last gain",
    "fitness": "fitness",
}
_FORMS = {
    "smooth": "b(k) is smooth; the closest k^alpha + epsilon has",
    "power": "b(k) = k^alpha + epsilon, with",
    "linear": "b(k) = k + epsilon, with",
    "power-linear": "b(k) = k^alpha + epsilon up to k0, then slope beta, with",
}
_WHEN = {"age": "at age", "idle": "when idle for"}
_RARE = 0.02
# With less slope than this, doubling a degree adds under 7% to a node's chance.
_FLAT_SLOPE = 0.1


def history_report(fit: Any) -> Report:
    """Report on a `HistoryFit`."""
    ladder, names = fit.ladder, [name for name in fit.draws if name != "fitness_shape"]
    names = names[1:] if fit.family == "linear" else names
    answer = [_drivers(fit), _exponents(fit)]
    if (slope := ladder["slope"][label(fit.effects)]) < _FLAT_SLOPE:
        trend = "falls with k" if slope < -_FLAT_SLOPE else "hardly changes with k"
        answer.append(
            f"But alpha says little here, as b {trend}: its slope on log axes is {slope:.2f}."
        )
    if complaint := fit.diagnostics.complaint:
        answer.insert(0, f"NOT CONVERGED: {complaint}.")
    details = {
        "data": [fit.degrees.describe(), *fit.notes, f"{fit.n_events:,} events"],
        "rule": [f"{_FORMS[fit.family]} {', '.join(spell(fit, name) for name in names)}"],
    }
    if fit.offset:
        details["rule"].append(f"k is the degree less {fit.offset:,}")
    for name in fit.effects:
        details[name] = [_fitness(fit) if name == "fitness" else _change(fit, name)]
    return Report(answer, details | {"check": [fit.check().sentence]})


def _drivers(fit: Any) -> str:
    first, *others = (_NAMES[name] for name in sorted(fit.lifts, key=fit.lifts.get, reverse=True))
    if others:
        most = f"Which node gains an edge depends most on its {first}"
        return f"{most}, and then on its {listed(others)}."
    if fit.settings["effects"] != "auto":
        return "Only degree was fitted, so b includes any effects of age, idle time and fitness."
    return "Degree alone drives this growth: there is no evidence of age, idle time or fitness."


def _exponents(fit: Any) -> str:
    alphas, ours = fit.ladder["alpha"], f"{spell(fit, 'alpha')} (median and 95% interval)"
    if fit.family == "linear":
        return "The exponent alpha was held at 1."
    parts = [
        f"By degree alone, alpha = {alphas.iloc[0]:.2f}"
        if fit.effects
        else f"By degree alone, {ours}"
    ]
    if fit.effects:
        parts.append(f"with {listed([_NAMES[name] for name in fit.effects])}, {ours}")
    if fit.effects != EFFECTS and label(EFFECTS) in alphas:
        parts.append(f"with all effects, alpha = {alphas[label(EFFECTS)]:.2f}")
    return "; ".join(parts) + "."


def _change(fit: Any, name: str) -> str:
    """Compare a curve's highest and lowest points, where most events lie."""
    places, median, *_, events = fit.curves[name]
    first, last = np.searchsorted(events.cumsum() / events.sum(), [_RARE, 1 - _RARE])
    places, median = places[first : last + 1], median[first : last + 1]
    unit = f" {fit.time_unit}" if fit.time_unit else ""
    high, low = (
        format_number(float(f"{places[at]:.2g}")) for at in (median.argmax(), median.argmin())
    )
    ratio, when = format_number(round(median.max() / median.min(), 1)), _WHEN[name]
    return f"a node is {ratio} times as likely to gain {when} {high}{unit} as {when} {low}{unit}"


def _fitness(fit: Any) -> str:
    spread = fit.estimate["fitness_shape"] ** -0.5
    return f"{spell(fit, 'fitness_shape')}, so nodes differ by about {spread:.0%} of the mean"
