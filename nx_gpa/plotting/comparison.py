"""A few rival models over the data, and the local exponent that the verdict rests on."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.inference.posterior import Interval
from nx_gpa.model.discrete import Floats
from nx_gpa.plotting import curves, style

# Two columns of a journal's page, in inches.
_SIZE = (7.2, 3.1)
# The exponent's axis ends this far above its median, so that a band on a few nodes cannot crush it.
_HEADROOM = 1.6


class Curve(NamedTuple):
    """A model's share of all nodes with each of these degrees or more."""

    label: str
    degrees: Floats
    survival: Floats


class ExponentBand(NamedTuple):
    """The local exponent's median and 95% limits by degree, the degrees judged, and gamma."""

    degrees: Floats
    interval: Floats
    judged: tuple[int, int]
    gamma: Interval | None


def plot_comparison(
    counts: DegreeCounts,
    models: Sequence[Curve],
    exponent: ExponentBand,
    title: str | None,
    ax: Any,
) -> Figure:
    """Draw the survival and the local exponent; given one axes, the survival alone."""
    if ax is None:
        ax = style.new_figure(_SIZE[0], _SIZE[1] + 0.3 * (title is not None)).subplots(1, 2)
    panels = [style.panel(each) for each in np.ravel(ax)]
    if len(panels) not in (1, 2):
        raise ValueError(f"ax must be one Axes or two; got {len(panels)}")
    _draw_survival(panels[0], counts, models)
    if len(panels) > 1:
        _draw_exponent(panels[1], counts, exponent)
    return style.lettered(panels, title)


def _draw_survival(ax: Axes, counts: DegreeCounts, models: Sequence[Curve]) -> None:
    curves.draw_survival(ax, counts, color=style.next_line(ax)["color"])
    for model in models:
        curves.draw_band(ax, model.degrees, model.survival, model.label)
    style.legend(ax, "lower left")


def _draw_exponent(ax: Axes, counts: DegreeCounts, exponent: ExponentBand) -> None:
    degrees, (median, lower, upper) = exponent.degrees, exponent.interval
    look = style.next_line(ax)
    ax.axvspan(*exponent.judged, color="0.92", linewidth=0, zorder=0.5, label="degrees judged")
    ax.plot(degrees, median, label="smooth rule, with 95% band", **look)
    ax.fill_between(degrees, lower, upper, color=look["color"], alpha=0.25, linewidth=0)
    if exponent.gamma:
        label = f"\N{GREEK SMALL LETTER GAMMA} = {exponent.gamma[0]:.2f}"
        ax.axhline(
            exponent.gamma[0], color="0.1", linewidth=0.8, linestyle=(0, (3, 2)), label=label
        )
    ax.set_xscale("log")
    style.plain_log_ticks(ax.xaxis)
    top = max(median.max(), exponent.gamma[0] if exponent.gamma else 0)
    ax.set(ylim=(1, 1 + _HEADROOM * (top - 1)), ylabel="local exponent")
    style.label_axis(ax.xaxis, counts.label)
    style.legend(ax, "upper left", opacity=0)
