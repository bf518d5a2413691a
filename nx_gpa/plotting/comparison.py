"""Rival models over the same data, and their tails side by side."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.discrete import Floats
from nx_gpa.plotting import curves, style

# A tail of a few nodes leaves xi almost free, and its interval would dwarf the others.
_XI_LIMITS = (-1.0, 2.0)
_COLORS = (*style.COLORS, "#6a3fbf", "#c2183a")


class Curve(NamedTuple):
    """A model's share of nodes with each degree or more, and its xi, with 95% limits if known."""

    model: str
    survival: Floats
    band: Floats | None
    xi: tuple[float, float, float]
    delta_bic: float


class Panel(NamedTuple):
    """Some nodes, and the models of them at `degrees`, best first."""

    heading: str
    nodes: DegreeCounts
    degrees: Floats
    curves: list[Curve]


def plot_comparison(panels: Sequence[Panel], title: str | None = None) -> Figure:
    """Draw a row for each panel: the survival curves, their key, and xi."""
    figure = style.new_figure(11, 0.3 + 3.8 * len(panels))
    rows = figure.subplots(len(panels), 2, squeeze=False, width_ratios=(2, 1))
    models = sorted({curve.model for panel in panels for curve in panel.curves})
    looks = {
        model: {"color": color, "linestyle": dashes}
        for model, color, dashes in zip(models, cycle(_COLORS), cycle(style.DASHES))
    }
    for panel, (left, right) in zip(panels, rows, strict=True):
        _draw_survival(style.panel(left), panel, looks)
        _draw_xi(style.panel(right), panel, looks)
    if title is not None:
        style.set_title(figure, title)
    return figure


def _draw_survival(ax: Axes, panel: Panel, looks: dict[str, Any]) -> None:
    curves.draw_survival(ax, panel.nodes)
    for rank, curve in enumerate(panel.curves):
        look = looks[curve.model] | {"linewidth": 1.2 if rank else 2.2, "zorder": 3 if rank else 4}
        label = f"{curve.model} (ΔBIC {curve.delta_bic:,.0f})"
        ax.plot(panel.degrees, np.maximum(curve.survival, 1e-100), label=label, **look)
        if curve.band is not None:
            ends = np.maximum(curve.band, 1e-100)
            ax.fill_between(panel.degrees, *ends, color=look["color"], alpha=0.12, linewidth=0)
    ax.set_title(f"On {panel.heading}", fontsize="medium")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")


def _draw_xi(ax: Axes, panel: Panel, looks: dict[str, Any]) -> None:
    shown = [curve for curve in panel.curves if not np.isnan(curve.xi[0])]
    for row, curve in enumerate(shown):
        color = looks[curve.model]["color"]
        middle, *ends = drawn = np.clip(curve.xi, *_XI_LIMITS)
        ax.plot(ends, [row, row], color=color)
        if middle == curve.xi[0]:
            ax.plot(middle, row, "o", color=color, markersize=4.5)
        for end in set(drawn[drawn != curve.xi]):
            ax.plot(end, row, "<" if end < 0 else ">", color=color)
    ax.axvline(0, color=style.DATA_COLOR, linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(shown)), [curve.model for curve in shown])
    ax.set(ylim=(max(len(shown), 1) - 0.5, -0.5), xlabel="ξ, with its 95% interval")
