"""Data and credible bands against degree, on logarithmic axes."""

import zlib
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.inference.posterior import LEVELS
from nx_gpa.model.discrete import Floats
from nx_gpa.plotting.style import BACKDROP_COLOR, DATA_COLOR, label_axis, log_axes, next_line

_LEAST_POOL = 10
_LEAST_POOL_WIDTH = 0.15


def curve_degrees(lowest: int, highest: int) -> Floats:
    """Return enough whole degrees for a smooth curve on a logarithmic axis."""
    return np.unique(np.geomspace(lowest + 1, highest + 1, 150).round()) - 1


def draw_points(
    ax: Axes, counts: DegreeCounts, x: Floats, y: Floats, lowest: int, label: str, color: ColorType
) -> None:
    """Draw points that stand for `counts`, hollow below `lowest`, unless they are already there.

    The first data on the axes are grey, and any others take `color`.
    """
    gid = f"data-{zlib.crc32(np.append(counts.degrees, counts.counts).tobytes())}"
    drawn = {line.get_gid() for line in ax.lines if str(line.get_gid()).startswith("data-")}
    if gid in drawn:
        return
    log_axes(ax, x.min(initial=1))
    color, alpha = (color, 0.4) if drawn else (DATA_COLOR, 1)
    for part, face, name in (
        (x >= lowest, color, label),
        (x < lowest, "white", "below min_degree"),
    ):
        if part.any():
            (dots,) = ax.plot(x[part], y[part], "o", color=color, alpha=alpha, gid=gid)
            dots.set(markersize=4.5, markerfacecolor=face, markeredgewidth=0.8)
            dots.set_label(None if drawn else name)


def draw_survival(
    ax: Axes, counts: DegreeCounts, min_degree: int = 0, color: ColorType = DATA_COLOR
) -> None:
    """Draw the share of nodes with each degree or more, which unlike P(K > k) shows the largest."""
    floor = min(0.4 / counts.n_nodes, ax.get_ylim()[0] if ax.lines else 1)
    degrees = counts.degrees.astype(float)
    draw_points(ax, counts, degrees, counts.survival(degrees - 1), min_degree, "data", color)
    # A poor fit can dive by hundreds of decades, so the data set the limits.
    ax.set(ylim=(floor, floor**-0.04))
    label_axis(ax.xaxis, counts.label)
    label_axis(ax.yaxis, counts.label, "share with this {} or more")


def draw_band(
    ax: Axes, x: Floats, rows: Floats, label: str | None, color: ColorType | None = None
) -> Line2D:
    """Draw the median of rows of draws, within their 95% band. One row gives a bare line."""
    shown = np.clip(np.atleast_2d(rows), 1e-100, 1e100)
    levels = LEVELS if len(shown) > 1 else LEVELS[:1]
    return draw_interval(ax, x, np.quantile(shown, levels, axis=0), label, color)


def draw_interval(
    ax: Axes, x: Floats, interval: Floats, label: str | None, color: ColorType | None = None
) -> Line2D:
    """Draw the first row as a line, within a band between the other two if there are any."""
    log_axes(ax, x[0])
    (line,) = ax.plot(x, interval[0], label=label, zorder=3, **next_line(ax, color))
    if len(interval) > 1:
        ax.fill_between(x, *interval[1:], color=line.get_color(), alpha=0.25, linewidth=0)
    return line


def draw_backdrop(ax: Axes, x: Floats, lower: Floats, upper: Floats, label: str) -> None:
    """Shade a band behind everything else."""
    look: dict[str, Any] = {"color": BACKDROP_COLOR, "linewidth": 0, "zorder": 0.8}
    ax.fill_between(x, lower, upper, label=label, gid="backdrop", alpha=0.55, **look)


def draw_sample_range(
    ax: Axes, x: Floats, rows: Floats, n_nodes: int, share: float, color: ColorType
) -> None:
    """Shade where the survival of `n_nodes` draws from the fit would lie, 95% of the time.

    `rows` are draws of the survival, and `share` scales it to all the nodes.
    """
    # On this scale a binomial share is close to normal, with one variance whatever its mean.
    low, middle, high = np.arcsin(
        np.sqrt(np.quantile(rows, [0.025, 0.5, 0.975], axis=0).clip(0, 1))
    )
    noise = 0.98 / np.sqrt(n_nodes)
    ends = middle - np.hypot(middle - low, noise), middle + np.hypot(high - middle, noise)
    lower, upper = share * np.sin(np.clip(ends, 1e-50, np.pi / 2)) ** 2
    # Where hardly a node is expected the normal fails, and Markov's inequality is closer.
    upper = np.minimum(upper, share * rows.mean(axis=0) / 0.025)
    first = not any(band.get_gid() == "sample" for band in ax.collections)
    band = ax.fill_between(x, lower, upper, color=color, alpha=0.1, linewidth=0, gid="sample")
    band.set_label("95% range of a sample" if first else None)


def mark_threshold(ax: Axes, at: float, symbol: str, color: ColorType) -> None:
    """Mark where the tail begins, with an upright line that is named at the top."""
    row = sum(line.get_gid() == "threshold" for line in ax.lines)
    ax.axvline(at, color=color, linestyle=":", linewidth=0.9, gid="threshold", zorder=0.6)
    ax.annotate(
        symbol,
        (at, 1),
        (3, -11 * row),
        xycoords=ax.get_xaxis_transform(),
        textcoords="offset points",
        color=color,
        fontsize="small",
        verticalalignment="top",
    )


def raw_preference(received: DegreeCounts, lowest: int) -> tuple[Floats, Floats]:
    """Return k and the estimate n_{>k} / n_k of b(k) / lambda, with sparse k pooled.

    Both counts are summed over every k in a pool, the empty ones too. That estimates the mean of
    b / lambda over the pool's nodes, so it is placed at their mean k. No pool straddles `lowest`.
    """
    k, counts = received.degrees, received.counts.astype(float)
    nodes, edges = np.append(0, counts.cumsum()), np.append(0, (k * counts).cumsum())
    least = min(_LEAST_POOL, nodes[-1] / 10)
    cuts, pooled = [min(k[0], lowest)], 0.0
    for degree, so_far in zip(k, nodes[1:], strict=True):
        wide = degree + 1 >= (1 + _LEAST_POOL_WIDTH) * cuts[-1]
        if wide and min(so_far - pooled, nodes[-1] - so_far) >= least:
            cuts.append(degree + 1)
            pooled = so_far
    bounds = np.unique([*cuts, lowest, k[-1] + 1])
    below = np.searchsorted(k, bounds)
    stopped = np.diff(nodes[below])
    passed = np.diff(edges[below] + bounds * (nodes[-1] - nodes[below]))
    held = (stopped > 0) & (passed > 0)
    return np.diff(edges[below])[held] / stopped[held], passed[held] / stopped[held]
