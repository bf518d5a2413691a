"""The panels of a Bayesian fit, and the figure that holds them all."""

import textwrap
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.discrete import Floats
from nx_gpa.model.preference import power_linear
from nx_gpa.plotting import curves, style
from nx_gpa.plotting.marginals import SYMBOLS, draw_posterior, draw_traces
from nx_gpa.support.checks import one_of

AxesArray = Axes | Sequence[Axes] | NDArray[Any]
_THIN: dict[str, Any] = {"color": "0.1", "linewidth": 0.8, "linestyle": (0, (3, 2)), "zorder": 4}
# At a k that no node has, b has no upper bound. The smooth band is cut at this times the top point.
_BAND_ABOVE_DATA = 30


class Plottable(Protocol):
    """What the plots need of a `Fit`."""

    @property
    def title(self) -> str: ...
    @property
    def degrees(self) -> DegreeCounts: ...
    @property
    def fitted(self) -> DegreeCounts: ...
    @property
    def min_degree(self) -> int: ...
    @property
    def draws(self) -> dict[str, Floats]: ...
    @property
    def threshold(self) -> float | None: ...
    @property
    def converged(self) -> bool: ...
    def survival_draws(self, degrees: Floats) -> Floats: ...
    def check(self) -> Any: ...


def plot_fit(fit: Plottable, title: str | None = None) -> Figure:
    """Draw every panel that applies, under the title and the verdict of the check."""
    names = [name for name in _names(fit, None) if fit.draws[name].min() < fit.draws[name].max()]
    if fit.threshold is None and "k0" in names:
        names.remove("k0")  # Without a bend, its draws only repeat the prior.
    heights = [3.6, 3.0] if names else [3.6]
    figure = style.new_figure(9.5, sum(heights) + 0.6)
    top, *bottom = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    panels = (plot_survival, plot_preference) if _has_rule(fit) else (plot_survival,)
    for plot, ax in zip(panels, top.subplots(1, len(panels), squeeze=False).flat, strict=True):
        plot(fit, ax)
    if names:
        posteriors, traces = bottom[0].subplots(2, len(names), squeeze=False)
        plot_posteriors(fit, posteriors, names=names)
        plot_traces(fit, traces, names=names)
    verdict = repr(fit.check()) + ("" if fit.converged else "; the chains have not converged")
    if _is_averaged(fit):
        verdict = f"{_formula_name(fit)}: {verdict}"
    style.set_title(figure, fit.title if title is None else title)
    trusted = fit.check().fits and fit.converged
    top.suptitle(
        textwrap.fill(verdict, 100),
        size="medium",
        **({} if trusted else {"color": "#a00", "weight": "bold"}),
    )
    return figure


def plot_survival(
    fit: Plottable,
    ax: Axes | None = None,
    *,
    label: str | None = None,
    color: ColorType | None = None,
) -> Axes:
    """Draw the share of all nodes with each degree or more, and the fit with its 95% band.

    The dark band is for the law. The pale one is where this many nodes drawn from it would lie.
    For a default preference fit, both come from the average over all rules, and a thin line shows
    the rule with a formula. Degrees below ``min_degree`` are hollow, and a dotted line marks where
    the tail begins. If some nodes have degree 0, the axis is linear from 0 to 1.

    Parameters
    ----------
    fit : PreferenceFit or ZipfIGPFit
        The fit to draw.
    ax : matplotlib.axes.Axes, optional
        Where to draw, over any other fits. The default is a new figure.
    label : str, optional
        The fit's name in the legend, which also says if it does not fit or has not converged.
    color : color, optional
        The default differs from those of the fits already on the axes, as do the dashes.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> G = nx.barabasi_albert_graph(2000, 2, seed=1)
    >>> ax = nx_gpa.plot_survival(nx_gpa.fit_preference(G, family="linear", seed=1))
    >>> uniform = nx_gpa.fit_preference(G, family="uniform", seed=1)
    >>> ax = nx_gpa.plot_survival(uniform, ax, label="uniform")
    >>> ax.get_legend_handles_labels()[1]
    ['data', 'fit, with 95% band', '95% range of a sample', 'uniform (does not fit)']
    """
    _require_fit(fit)
    ax = style.panel(ax)
    color = style.next_line(ax, color)["color"]
    label = style.own_label(ax, label)
    share = fit.fitted.n_nodes / fit.degrees.n_nodes
    # Stray nodes below the offset are fitted too, as k = 0.
    curves.draw_survival(ax, fit.degrees, fit.min_degree if share < 1 else 0, color)
    degrees = curves.curve_degrees(fit.min_degree, fit.degrees.degrees[-1])
    rows = fit.survival_draws(degrees - 1)
    if _is_averaged(fit):
        _draw_average(ax, fit, label, color)
        name = _with_doubts(fit, _formula_name(fit, label))
        thin = _THIN | ({"color": color} if style.fits_drawn(ax) > 1 else {})
        ax.plot(degrees, np.maximum(share * np.median(rows, 0), 1e-100), label=name, **thin)
    else:
        name = _with_doubts(fit, "fit, with 95% band" if label is None else label)
        curves.draw_band(ax, degrees, share * rows, name, color)
        curves.draw_sample_range(ax, degrees, rows, fit.fitted.n_nodes, share, color)
    if fit.threshold is not None:
        offset = getattr(fit, "offset", 0)
        symbol = SYMBOLS["k0" if _has_rule(fit) else "u"] + (f" + {offset:,}" if offset else "")
        curves.mark_threshold(ax, fit.threshold, symbol, color)
    style.legend(ax, "lower left")
    return ax


def _draw_average(ax: Axes, fit: Any, label: str | None, color: ColorType) -> None:
    survival = fit.average_survival.with_observed_below(fit.degrees)
    degrees = curves.curve_degrees(*fit.degrees.degrees[[0, -1]])
    rows = np.exp(survival.log_at_least(degrees))
    curves.draw_band(ax, degrees, rows, "fit, with 95% band" if label is None else label, color)
    curves.draw_sample_range(ax, degrees, rows, fit.degrees.n_nodes, 1.0, color)


def plot_preference(
    fit: Any, ax: Axes | None = None, *, label: str | None = None, color: ColorType | None = None
) -> Axes:
    """Draw b(k) / lambda with its 95% band, beside an estimate that assumes no family of rules.

    The data tell this ratio far better than the scale of b. The raw estimate is the number of
    nodes above k over the number at k, with sparse values of k pooled. If the fit has both a
    rule with a formula and a smooth rule, the smooth one's band lies behind.

    Parameters
    ----------
    fit : PreferenceFit
        The fit to draw.
    ax, label, color
        As for `plot_survival`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> G = nx.barabasi_albert_graph(2000, 2, seed=1)
    >>> fit = nx_gpa.fit_preference(G, family="linear", seed=1)
    >>> nx_gpa.plot_preference(fit).get_xlabel()
    '$k$ = degree - 2'
    """
    _require_fit(fit)
    if not _has_rule(fit):
        raise TypeError(f"a {fit.title} has no preference function; use plot_survival")
    ax = style.panel(ax)
    color = style.next_line(ax, color)["color"]
    label, lowest = style.own_label(ax, label), fit.min_degree - fit.offset
    raw = curves.raw_preference(fit.received, lowest)
    curves.draw_points(ax, fit.received, *raw, lowest, "raw estimate", color)
    k = curves.curve_degrees(lowest, fit.received.degrees[-1])
    name = _with_doubts(fit, f"{_formula_name(fit)}, with 95% band" if label is None else label)
    ceiling = _BAND_ABOVE_DATA * raw[1].max()
    if fit.formula:
        every = 1 + fit.draws["xi"].size // 4001
        draws = {name: values.reshape(-1, 1)[::every] for name, values in fit.draws.items()}
        weights = power_linear(k, draws["alpha"], draws["epsilon"], draws["k0"], draws["beta"])
        curves.draw_band(ax, k, weights / draws["malthusian"], name, color)
    else:
        band = fit.smooth_band(k).clip(upper=ceiling)
        curves.draw_interval(ax, k, band.to_numpy().T, name, color)
    if _is_averaged(fit):
        band = fit.smooth_band().clip(upper=ceiling)
        name = "smooth rule's 95% band" if label is None else f"{label}: smooth rule"
        curves.draw_backdrop(ax, band.index, band["lower"], band["upper"], name)
    if fit.threshold is not None:
        curves.mark_threshold(ax, fit.threshold - fit.offset, SYMBOLS["k0"], color)
    style.label_k(ax, fit.degrees.label, fit.offset)
    ax.set_ylabel(r"preference $b(k)\,/\,\lambda$")
    style.legend(ax)
    return ax


def plot_posteriors(
    fit: Plottable,
    ax: AxesArray | None = None,
    *,
    names: str | Sequence[str] | None = None,
    label: str | None = None,
    color: ColorType | None = None,
) -> NDArray[Any]:
    """Draw the central 99% of each parameter's posterior.

    A value that a simpler family fixes, such as alpha = 1 in a linear rule, is a stem with its
    probability. A posterior that spans a factor of 30 gets a logarithmic axis.

    Parameters
    ----------
    fit : PreferenceFit or ZipfIGPFit
        The fit to draw.
    ax : array of matplotlib.axes.Axes, optional
        One for each name. The default is a new figure.
    names : str or sequence of str, optional
        Keys of ``fit.draws``. The default is all but ``tail_index``, which is 1 / xi.
    label, color
        To tell fits apart on the same axes. The legend goes on the first.

    Returns
    -------
    ndarray of matplotlib.axes.Axes

    Examples
    --------
    >>> G = nx.barabasi_albert_graph(2000, 2, seed=1)
    >>> fit = nx_gpa.fit_preference(G, family="linear", seed=1)
    >>> len(nx_gpa.plot_posteriors(fit, names=["epsilon", "tail_index"]))
    2
    """
    panels = _panels(fit, ax, names)
    for name, each in panels:
        draw_posterior(each, fit.draws[name], label, color)
        each.set_xlabel(SYMBOLS.get(name, name))
    style.legend(panels[0][1])
    return np.array([each for _, each in panels])


def plot_traces(
    fit: Plottable, ax: AxesArray | None = None, *, names: str | Sequence[str] | None = None
) -> NDArray[Any]:
    """Draw each parameter's chains, which overlap if they have converged.

    Parameters
    ----------
    fit, ax, names
        As for `plot_posteriors`.

    Returns
    -------
    ndarray of matplotlib.axes.Axes

    Examples
    --------
    >>> G = nx.barabasi_albert_graph(2000, 2, seed=1)
    >>> fit = nx_gpa.fit_preference(G, family="linear", seed=1)
    >>> len(nx_gpa.plot_traces(fit, names="xi")[0].lines)
    4
    """
    panels = _panels(fit, ax, names)
    for name, each in panels:
        draw_traces(each, fit.draws[name])
        each.set_xlabel(f"draws of {SYMBOLS.get(name, name)}")
    return np.array([each for _, each in panels])


def _has_rule(fit: Plottable) -> bool:
    return hasattr(fit, "formula")


def _is_averaged(fit: Any) -> bool:
    return _has_rule(fit) and fit.is_averaged


def _formula_name(fit: Any, label: str | None = None) -> str:
    name = f"{fit.formula or 'smooth'} rule"
    return name if label is None else f"{label}: {name}"


def _require_fit(fit: Any) -> None:
    if not hasattr(fit, "survival_draws"):
        raise TypeError(
            f"fit must come from fit_preference or fit_zipf_igp; got {type(fit).__name__}"
        )


def _with_doubts(fit: Plottable, name: str) -> str:
    check = fit.check()
    doubts = [check.verdict] * (not check.fits) + ["not converged"] * (not fit.converged)
    return f"{name} ({', '.join(doubts)})" if doubts else name


def _names(fit: Plottable, names: str | Sequence[str] | None) -> list[str]:
    _require_fit(fit)
    if names is None:
        return [name for name in fit.draws if name != "tail_index"]
    chosen = [names] if isinstance(names, str) else list(names)
    for name in chosen or [""]:
        one_of("each name", name, fit.draws)
    return chosen


def _panels(
    fit: Plottable, ax: AxesArray | None, names: str | Sequence[str] | None
) -> list[tuple[str, Axes]]:
    chosen = _names(fit, names)
    if ax is None:
        ax = style.new_figure(0.6 + 1.7 * len(chosen), 2.1).subplots(1, len(chosen))
    axes = np.ravel(np.array(ax, dtype=object))
    if len(axes) != len(chosen):
        raise ValueError(
            f"ax must hold one axes for each of {', '.join(chosen)}; got {len(axes)}. "
            "Pass names to choose others"
        )
    return [(name, style.panel(each)) for name, each in zip(chosen, axes, strict=True)]
