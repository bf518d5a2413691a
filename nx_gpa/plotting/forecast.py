"""The fan chart of a forecast."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nx_gpa.model.discrete import Floats
from nx_gpa.plotting import style

_LONGEST_LABEL = 24
# The degree axis ends this far above the highest median, so that no wide fan crushes the rest.
_HEADROOM = 2.0


class Fan(NamedTuple):
    """A node: where on the axis it gained each edge, and its median and limits further on."""

    label: str
    gained_at: np.ndarray
    band: Floats


def plot_forecast(
    fans: Sequence[Fan],
    ahead: np.ndarray,
    axes: tuple[str, str],
    title: str | None,
    ax: Axes | None,
) -> Figure:
    """Draw each node's past as a solid line, and its future as a dashed one within a band."""
    ax, lines = style.panel(ax), []
    for (_, gained_at, (median, lower, upper)), color in zip(fans, style.COLORS, strict=False):
        degrees = np.append(np.arange(1, len(gained_at) + 1), len(gained_at))
        lines += ax.step(np.append(gained_at, ahead[0]), degrees, where="post", color=color, lw=1.3)
        ax.plot(ahead, median, color=color, linewidth=1.3, linestyle=style.DASHES[1])
        ax.fill_between(ahead, lower, upper, color=color, alpha=0.13, linewidth=0)
    ax.axvline(ahead[0], color="0.4", linestyle=":", linewidth=0.9)
    highest, widest = (max(fan.band[row].max() for fan in fans) for row in (0, 2))
    ax.set(xlabel=axes[0], ylabel=axes[1], ylim=(0, 1.03 * min(widest, _HEADROOM * highest)))
    if ahead.dtype.kind == "M":
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(ax.xaxis.get_major_locator()))
    else:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(5))
    # Labels are passed by hand, as a legend would skip any that start with an underscore.
    labels = [
        fan.label[:_LONGEST_LABEL] + "..." * (len(fan.label) > _LONGEST_LABEL) for fan in fans
    ]
    look = {"frameon": False, "fontsize": "small", "title_fontsize": "small", "alignment": "left"}
    box = ax.legend(
        lines, [""] * len(lines), loc="upper left", title="largest nodes, with 95% ranges", **look
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=label, **style.AS_TYPED)
    return style.lettered([ax], title)
