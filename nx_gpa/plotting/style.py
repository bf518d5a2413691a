"""The look that every plot shares: colours, scales, legends and titles."""

import textwrap
from string import ascii_lowercase
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

# The data are pale and the fits dark, and fits differ in dashes too, so that all survives in grey.
DATA_COLOR = "0.6"
BACKDROP_COLOR = "#f0c25a"
COLORS = ("#08407a", "#d55e00", "#00795c", "#b0479a", "#222222", "#3f9bd8", "#8a6d00")
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (8, 2)))
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
PANEL_SIZE = (4.6, 3.5)


def new_figure(width: float, height: float) -> Figure:
    """Return a pyplot figure of this many inches, which lays itself out."""
    return plt.figure(figsize=(width, height), layout="constrained")


def panel(ax: Axes | None) -> Axes:
    """Return the axes, or new ones in a figure of their own, with a light frame."""
    if ax is None:
        ax = new_figure(*PANEL_SIZE).subplots()
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes; got {type(ax).__name__}")
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize="small")
    return ax


def fits_drawn(ax: Axes) -> int:
    """Return how many fits are on the axes."""
    return sum(artist.get_gid() == "fit" for artist in ax.get_children())


def next_line(ax: Axes, color: ColorType | None = None) -> dict[str, Any]:
    """Return the keywords of a line that differs from the fits already on the axes."""
    index = fits_drawn(ax)
    return {
        "color": COLORS[index % len(COLORS)] if color is None else color,
        "linestyle": DASHES[index % len(DASHES)],
        "linewidth": 1.4,
        "gid": "fit",
    }


def log_axes(ax: Axes, lowest: float) -> None:
    """Make both scales logarithmic, but for a linear step from 0 to 1 if x starts below 1."""
    if lowest < 1:
        ax.set_xscale("symlog", linthresh=1, linscale=0.35)
    elif ax.get_xscale() == "linear":
        ax.set_xscale("log")
    ax.set_yscale("log")
    plain_log_ticks(ax.xaxis)
    plain_log_ticks(ax.yaxis)


def plain_log_ticks(axis: Axis, most: int = 6) -> None:
    """Give a logarithmic axis round ticks that read well over any range."""
    axis.set_major_locator(_RoundTicks(most))
    axis.set_major_formatter(_tick_label)
    axis.set_minor_locator(ticker.NullLocator())


class _RoundTicks(ticker.Locator):
    def __init__(self, most: int) -> None:
        self._most = most

    def __call__(self) -> Any:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        zero, low = ([0.0], 1.0) if low <= 0 else ([], low)
        decades = np.log10(max(high, low)) - np.log10(low)
        if decades < 0.7:
            return [*zero, *ticker.MaxNLocator(self._most - 1, integer=True).tick_values(low, high)]
        steps = (
            (1, 2, 5)
            if 3 * decades < self._most
            else (1, 3)
            if decades < 1 + self._most / 3
            else (1,)
        )
        stride = int((decades - 1) / self._most) + 1
        powers = np.arange(np.floor(np.log10(low) / stride) * stride, np.log10(high), stride)
        return [*zero, *np.outer(10**powers, steps).ravel()]

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        return (v0 / 2, 2 * v1 or 1) if v0 == v1 else super().nonsingular(v0, v1)


def _tick_label(value: float, _position: float) -> str:
    if value == 0 or 1e-3 <= value < 1e5:
        return f"{value:,g}"
    digits, power = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else rf"{float(digits):g}\times"
    return rf"$\mathdefault{{{factor}10^{{{int(power)}}}}}$"


def label_axis(axis: Axis, name: str, template: str = "{}") -> None:
    """Label an axis with what it shows, and with whatever else earlier fits have drawn on it."""
    names = list(dict.fromkeys([*(axis.label.get_gid() or "").splitlines(), name]))
    axis.set_label_text(template.format(" or ".join(names)), gid="\n".join(names))


def label_k(ax: Axes, degree: str, offset: int) -> None:
    """Label the axis of k."""
    label_axis(ax.xaxis, degree + f" - {offset:,}" * bool(offset), "$k$ = {}")


def own_label(ax: Axes, label: str | None) -> str | None:
    """Number a fit that has no label, if it is not the first on the axes."""
    return f"fit {fits_drawn(ax) + 1}" if label is None and fits_drawn(ax) else label


def lettered(panels: list[Axes], title: str | None) -> Figure:
    """Give each of several panels its letter, and their figure any title."""
    for letter, ax in zip(ascii_lowercase, panels if len(panels) > 1 else [], strict=False):
        ax.set_title(f"({letter})", loc="left", fontsize="medium", fontweight="bold")
    figure = panels[0].get_figure(root=True)
    assert isinstance(figure, Figure)
    if title is not None:
        set_title(figure, title)
    return figure


def legend(ax: Axes, where: Any = "best", opacity: float = 1) -> None:
    """List whatever has a label, as typed."""
    if ax.get_legend_handles_labels()[0]:
        box = ax.legend(loc=where, edgecolor="none", framealpha=opacity, fontsize="small")
        box.set_zorder(0.7)  # It may hide a threshold's line, but never data or a band.
        for text in box.get_texts():
            text.set(**AS_TYPED)


def set_title(figure: Figure, *lines: str) -> None:
    """Head a figure with lines of text, as typed but folded to its width."""
    width = int(10 * figure.get_figwidth())
    folded = [textwrap.fill(part, width) for line in lines for part in str(line).splitlines()]
    figure.suptitle("\n".join(folded), **AS_TYPED)
