"""The draws of one parameter, as a posterior or as traces."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from nx_gpa.model.discrete import Floats
from nx_gpa.plotting.style import COLORS, next_line, plain_log_ticks

SYMBOLS = {name: rf"$\{name}$" for name in ("alpha", "beta", "theta", "xi", "sigma")} | {
    "epsilon": r"$\varepsilon$",
    "k0": "$k_0$",
    "u": "$u$",
    "malthusian": r"$\lambda$",
    "tail_index": r"tail index $1/\xi$",
}
_BINS = 30
_CHAIN_COLORS = (COLORS[0], COLORS[1], "#8fc3ea", "0.45")


def draw_posterior(ax: Axes, draws: Floats, label: str | None, color: ColorType | None) -> None:
    """Draw a histogram, with a stem for a value that a simpler family fixes.

    Each is as tall as its probability.
    """
    line, values = next_line(ax, color), draws[np.isfinite(draws)]
    if len(values) < draws.size:
        _note(ax, "∞", 1 - len(values) / draws.size, line["color"])
    distinct, repeats = np.unique(values, return_counts=True)
    whole = bool((distinct == distinct.round()).all())
    # Chains repeat other values too, but a simpler family fixes a parameter at a whole number.
    fixed = (distinct == distinct.round()) & (not whole) | (len(distinct) == 1)
    for value, share in zip(distinct[fixed], repeats[fixed] / draws.size, strict=True):
        ax.plot(
            [value] * 2, [0, share], marker="o", markersize=4, markevery=[1], label=label, **line
        )
        _note(ax, f"{value:,.5g}", share, line["color"])
        line["gid"] = label = None
    rest = values[~np.isin(values, distinct[fixed])]
    if len(rest) >= 0.01 * draws.size:
        low, high = np.quantile(rest, [0.005, 0.995], method="inverted_cdf")
        if logarithmic := _needs_log(low, high):
            ax.set_xscale("log")
        bounds = (np.geomspace if logarithmic else np.linspace)(low, high + whole, _BINS + 1)
        if whole:
            bounds = np.unique(bounds.round())
        widths = np.diff(np.log(bounds) if logarithmic else bounds)
        bounds -= whole / 2
        heights = np.histogram(rest, bounds)[0] / np.maximum(widths, 1e-300)
        heights *= len(rest) / draws.size / heights.max()
        ax.stairs(heights, bounds, fill=True, color=line["color"], alpha=0.2)
        ax.stairs(heights, bounds, label=label, **line).set_linewidth(1)
    ax.use_sticky_edges = False
    ax.set(ylim=(0, 1.3), yticks=[])
    ax.tick_params(labelsize="x-small")
    ax.spines["left"].set_visible(False)
    if ax.get_xscale() == "log":
        plain_log_ticks(ax.xaxis, 3)
    elif ax.has_data():
        least = min(2, len(distinct))
        ticks = MaxNLocator(3, steps=[1, 2, 4, 5, 10], integer=whole, min_n_ticks=least)
        ax.xaxis.set_major_locator(ticks)
    else:
        ax.set_xticks([])


def draw_traces(ax: Axes, draws: Floats) -> None:
    """Draw each chain against the number of the draw."""
    values = draws[np.isfinite(draws)]
    if len(values) < draws.size:
        _note(ax, "∞", 1 - len(values) / draws.size, COLORS[0])
    steps = np.arange(0, draws.shape[1], 1 + draws.shape[1] // 2000)
    ax.set_prop_cycle(color=_CHAIN_COLORS)
    ax.plot(steps, draws[:, steps].T, linewidth=0.4, alpha=0.8)
    ax.set_xlim(0, draws.shape[1])
    ax.xaxis.set_major_locator(MaxNLocator(2))
    if not len(values):
        ax.set_yticks([])
    elif _needs_log(values.min(), values.max()):
        ax.set_yscale("log")
        plain_log_ticks(ax.yaxis, 4)
    else:
        ax.yaxis.set_major_locator(MaxNLocator(4, integer=bool((values == values.round()).all())))


def _needs_log(low: float, high: float) -> bool:
    return bool(0 < 30 * low < high)


def _note(ax: Axes, value: str, share: float, color: ColorType) -> None:
    text = f"always {value}" if share == 1 else f"P({value}) = {min(share, 0.999):.3f}"
    height = 1 - 0.12 * len(ax.texts)
    ax.text(
        0.5, height, text, color=color, size="small", ha="center", va="top", transform=ax.transAxes
    )
