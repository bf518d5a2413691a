"""The panels of a fit of dated edges."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nx_gpa.model.discrete import Floats
from nx_gpa.plotting import curves, style

# One column of a journal's page, in inches.
_PANEL = (3.6, 3.0)
_TIMES = {"age": "age", "idle": "time since the last gain"}
# A raw rate is drawn where this many gains are expected.
_LEAST_EXPECTED = 5
_RANKS = 300
# A band may reach this far beyond its median's range before the axis cuts it.
_MARGIN = 3


def plot_history(fit: Any, title: str | None, ax: Any) -> Figure:
    """Draw b and each effect, in two columns."""
    names = ["degree", *fit.effects]
    if ax is None:
        rows, columns = (2, 2) if len(names) == 4 else (1, len(names))
        ax = style.new_figure(_PANEL[0] * columns, _PANEL[1] * rows).subplots(rows, columns)
    panels = list(np.ravel(ax))
    if len(panels) != len(names):
        raise ValueError(
            f"ax must hold {len(names)} Axes, for {', '.join(names)}; got {len(panels)}"
        )
    return style.lettered(
        [fit.plot_panel(*each) for each in zip(names, panels, strict=True)], title
    )


def plot_panel(fit: Any, name: str, ax: Axes | None, snapshot: Floats | None) -> Axes:
    """Draw one factor. `snapshot` is another rule at the knots of b, on any scale."""
    ax = style.panel(ax)
    if name == "fitness":
        _draw_fitness(ax, fit)
        return ax
    places, *band, _ = fit.curves[name]
    label = style.own_label(ax, None) or "from the dates, with 95% band"
    line = curves.draw_interval(ax, places, np.array(band), label if name == "degree" else None)
    if name == "degree":
        _draw_rates(ax, fit, line.get_color(), snapshot)
    else:
        ax.set_xscale("log")
        style.plain_log_ticks(ax.xaxis)
        ax.set(
            xlabel=_TIMES[name] + f" ({fit.time_unit})" * bool(fit.time_unit),
            ylabel="factor of the weight",
        )
    low, high = ax.get_ylim()
    ax.set_ylim(max(low, band[0].min() / _MARGIN), min(high, band[0].max() * _MARGIN))
    return ax


def _draw_rates(ax: Axes, fit: Any, color: Any, snapshot: Floats | None) -> None:
    """Add each group's gains for its time at risk, after the other effects, on the scale of b."""
    (k, b), (starts, observed, expected) = fit.curves["degree"][:2], fit.tallies["degree"]
    middles = np.sqrt((starts + 1) * np.append(starts[1:], k[-1] + 1)) - 1

    def at_middles(values: Floats) -> Floats:
        return np.interp(np.log1p(middles), np.log1p(k), np.log(values))

    shown = (expected >= _LEAST_EXPECTED) & (observed > 0)
    rates = np.exp(at_middles(b)) * observed / expected
    curves.draw_points(ax, fit.degrees, middles[shown], rates[shown], 0, "raw rates", color)
    if snapshot is not None:
        scale = np.exp(np.average(at_middles(b / snapshot), weights=observed))
        look: dict[str, Any] = {
            "color": style.COLORS[1],
            "linestyle": style.DASHES[1],
            "linewidth": 1.2,
        }
        ax.plot(k, scale * snapshot, label="from the final snapshot", zorder=4, **look)
    style.label_k(ax, fit.degrees.label, fit.offset)
    ax.set_ylabel("preference $b(k)$")
    style.legend(ax, "upper left", opacity=0)


def _draw_fitness(ax: Axes, fit: Any) -> None:
    band = fit.fitness.sort_values("median", ascending=False).to_numpy()
    ranks = np.unique(np.geomspace(1, len(band), _RANKS).round().astype(int))
    look = style.next_line(ax)
    style.log_axes(ax, 1)
    ax.vlines(
        ranks,
        *band[ranks - 1, 1:].T,
        color=look["color"],
        alpha=0.25,
        linewidth=0.8,
        label="95% interval",
    )
    ax.plot(ranks, band[ranks - 1, 0], label="median", **look)
    ax.set(
        xlabel="rank of the node", ylabel="fitness", ylim=(band[ranks[-1] - 1, 0] / _MARGIN, None)
    )
    style.legend(ax, "lower left", opacity=0)
