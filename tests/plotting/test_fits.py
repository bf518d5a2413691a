"""What the plots draw, read back from the axes."""

import io
from dataclasses import replace

import matplotlib as mpl
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import nx_gpa
from nx_gpa.plotting.curves import draw_survival, raw_preference

RULE = nx_gpa.PowerLinear(alpha=0.5, epsilon=1, k0=20, beta=0.5)


@pytest.fixture(scope="module")
def bent():
    return nx_gpa.fit_preference(nx_gpa.gpa_degrees(50_000, RULE, 3, seed=1), min_degree=2, seed=1)


@pytest.fixture(scope="module")
def linear():
    return nx_gpa.fit_preference(nx.barabasi_albert_graph(5000, 3, seed=1), min_degree=3, seed=1)


@pytest.fixture(scope="module")
def uniform(linear):
    return nx_gpa.fit_preference(linear.degrees, family="uniform", min_degree=3, seed=1)


@pytest.fixture(scope="module")
def mixture(linear):
    return nx_gpa.fit_zipf_igp(linear.degrees, min_degree=5, seed=1)


def line(ax, label):
    (found,) = [each for each in ax.lines if each.get_label().startswith(label)]
    return found.get_xydata().T


def marked(ax, gid):
    return [each for each in ax.get_children() if each.get_gid() == gid]


def edges(band):
    """Return a band's x, and its lower and upper edge."""
    x, y = band.get_paths()[0].vertices.T
    at = np.unique(x)
    return at, *np.transpose([(y[x == each].min(), y[x == each].max()) for each in at])


def texts(figure):
    figure.savefig(io.BytesIO(), format="raw", dpi=30)
    return [text.get_text() for text in figure.findobj(mpl.text.Text)]


@pytest.mark.parametrize("name", ["bent", "linear", "mixture"])
def test_the_fit_lies_on_the_data(name, request):
    fit = request.getfixturevalue(name)
    ax = nx_gpa.plot_survival(fit)
    (degrees, shares), (x, median) = line(ax, "data"), line(ax, "fit")
    assert (degrees[0], degrees[-1]) == (fit.min_degree, fit.degrees.degrees[-1])
    x, median = x[x >= fit.min_degree], median[x >= fit.min_degree]
    assert (x[0], x[-1]) == (degrees[0], degrees[-1])
    assert shares[-1] == fit.degrees.counts[-1] / fit.degrees.n_nodes > ax.get_ylim()[0]
    assert median[0] == pytest.approx(shares[0], rel=0.005)
    assert median[:10] == pytest.approx(shares[:10], rel=0.1)
    at, lower, upper = edges(*marked(ax, "sample"))
    observed = fit.degrees.survival(at - 1)
    assert np.mean((lower <= observed) & (observed <= upper)) > 0.9


def test_the_sample_range_is_the_binomial_one(uniform):
    from scipy.stats import binom

    ax, n = nx_gpa.plot_survival(uniform), uniform.degrees.n_nodes
    _, lower, upper = edges(*marked(ax, "sample"))
    expected = binom.interval(0.95, n, line(ax, "fit")[1][1:15])
    assert n * np.array([lower, upper])[:, 1:15] == pytest.approx(np.array(expected), abs=2)
    assert n * upper[-1] < 0.01


def test_degree_zero_is_in_view_and_shown_as_not_fitted(bent):
    ax = nx_gpa.plot_survival(bent)
    degrees, shares = line(ax, "below min_degree")
    assert degrees.tolist() == [0, 1] and shares[0] == 1
    assert ax.get_xlim()[0] < 0 and 0 in ax.get_xticks()


def test_the_threshold_is_marked_in_the_units_of_each_axis(bent, linear):
    counts = nx_gpa.DegreeCounts(bent.degrees.degrees + 3, bent.degrees.counts)
    shifted = nx_gpa.fit_preference(counts, offset=3, min_degree=5, seed=1)
    k0 = shifted.interval("k0")[0]
    for plot, expected in ((nx_gpa.plot_survival, k0 + 3), (nx_gpa.plot_preference, k0)):
        assert marked(plot(shifted), "threshold")[0].get_xdata()[0] == expected
        assert not marked(plot(linear), "threshold")


def test_the_band_and_the_raw_estimate_find_the_true_rule(bent):
    ax, malthusian = nx_gpa.plot_preference(bent), nx_gpa.degree_law(RULE, 3).malthusian
    k, lower, upper = edges(ax.collections[0])
    truth = RULE(k) / malthusian
    assert np.mean((lower <= truth) & (truth <= upper)) > 0.8 and (upper < 1.5 * lower).all()
    k, raw = line(ax, "raw estimate")
    assert raw[k < 30] == pytest.approx(RULE(k[k < 30]) / malthusian, rel=0.2)
    assert line(ax, "below min_degree")[0].tolist() == [0, 1]


def test_the_smooth_band_lies_behind_the_formula(bent):
    formula, smooth = nx_gpa.plot_preference(bent).collections
    k, lower, upper = edges(smooth)
    assert smooth.get_zorder() < formula.get_zorder()
    assert np.allclose(bent.smooth_band(k)[["lower", "upper"]], np.transpose([lower, upper]))


def test_empty_degrees_do_not_bias_the_raw_estimate():
    law = nx_gpa.degree_law(nx_gpa.Linear(epsilon=1), 3)
    ratios = []
    for seed in range(20):
        k, raw = raw_preference(nx_gpa.degree_counts(law.rvs(20_000, seed)), 0)
        # The last pool has no upper end, so its mean is too skewed for 20 samples to show.
        ratios.extend((raw * law.malthusian / (k + 1))[k > 200][:-1])
    assert np.mean(ratios) == pytest.approx(1, abs=0.1)


def test_pools_count_the_degrees_that_no_node_has():
    k, raw = raw_preference(nx_gpa.DegreeCounts([0, 1, 5], [60, 20, 20]), 0)
    assert k.tolist() == [0, 1, 5]
    assert raw == pytest.approx([40 / 60, 20 / 20, 3 * 20 / 20])


def test_overlaid_fits_share_their_data_and_differ_in_grey(linear, mixture, uniform):
    ax = nx_gpa.plot_survival(linear, label="$5 or $6^")
    assert nx_gpa.plot_survival(mixture, ax, color="red") is ax
    nx_gpa.plot_survival(uniform, ax, label="flat")
    fits = marked(ax, "fit")
    assert len({each.get_linestyle() for each in fits[:2]}) == 2 and fits[1].get_color() == "red"
    assert sum(each.get_marker() == "o" for each in ax.lines) == 1
    assert {"$5 or $6^", "flat (does not fit)"} <= set(texts(ax.figure))


def test_two_networks_of_one_size_are_both_drawn():
    ax = plt.subplots()[1]
    for counts in ([90, 9, 1], [50, 49, 1]):
        draw_survival(ax, nx_gpa.DegreeCounts([1, 2, 3], counts))
    assert [each.get_ydata()[1] for each in ax.lines] == [0.1, 0.5]


def test_a_point_mass_is_a_stem_as_tall_as_its_probability(linear):
    (ax,) = nx_gpa.plot_posteriors(linear, names="alpha")
    x, height = ax.lines[0].get_xydata()[1]
    assert x == 1 and height == pytest.approx(linear.formulas["linear"], abs=0.03)


def test_whole_parameters_get_a_bar_each(bent):
    (ax,) = nx_gpa.plot_posteriors(bent, names="k0")
    heights, bounds, _ = ax.patches[0].get_data()
    counts = np.array([(bent.draws["k0"] == k0).sum() for k0 in bounds[:-1] + 0.5])
    assert heights == pytest.approx(counts / counts.max()) and len(heights) > 1


def test_constant_and_infinite_parameters_are_written_out(uniform):
    axes = nx_gpa.plot_posteriors(uniform, names=["epsilon", "tail_index"])
    assert {"always 1", "always ∞"} <= set(texts(axes[0].figure))
    assert "always ∞" in texts(nx_gpa.plot_traces(uniform, names="tail_index")[0].figure)


def test_a_constant_that_is_not_whole_is_a_stem_too(uniform):
    (ax,) = nx_gpa.plot_posteriors(uniform, names="malthusian")
    assert ax.lines[0].get_xydata()[1].tolist() == [uniform.estimate["malthusian"], 1]


def test_traces_are_the_chains(bent):
    (ax,) = nx_gpa.plot_traces(bent, plt.subplots()[1], names=["beta"])
    assert np.array_equal([each.get_ydata() for each in ax.lines], bent.draws["beta"])


@pytest.mark.parametrize(("name", "panels"), [("bent", 14), ("mixture", 11), ("uniform", 2)])
def test_the_whole_figure(name, panels, request):
    fit, before = request.getfixturevalue(name), dict(mpl.rcParams)
    figure = fit.plot(r"=$\nonsense^$")
    assert r"=$\nonsense^$" in texts(figure)
    assert repr(fit.check()) in " ".join(texts(figure)).replace("\n", " ")
    assert len(figure.axes) == panels and plt.fignum_exists(figure.number)
    assert dict(mpl.rcParams) == before


def test_chains_that_disagree_are_reported(uniform):
    doubtful = replace(uniform, diagnostics=replace(uniform.diagnostics, r_hat={"xi": 2.0}))
    shown = " ".join(texts(doubtful.plot()))
    assert "chains have not converged" in shown and "(does not fit, not converged)" in shown


@pytest.mark.parametrize(
    ("degrees", "counts"),
    [([0, 1, 2], [5, 4, 1]), ([1, 2, 30, 10**9], [10**11, 10**10, 10**6, 1])],
)
def test_tiny_and_huge_graphs_are_in_view_with_ticks(degrees, counts):
    fit = nx_gpa.fit_preference(nx_gpa.DegreeCounts(degrees, counts), family="uniform", seed=1)
    figure = fit.plot()
    texts(figure)
    for axis in (each for ax in figure.axes for each in (ax.xaxis, ax.yaxis)):
        low, high = axis.get_view_interval()
        assert 2 <= sum(low <= tick <= high for tick in axis.get_majorticklocs()) <= 9


def test_wrong_arguments_are_named_and_open_no_figure(bent, mixture):
    with pytest.raises(TypeError, match="no preference function"):
        nx_gpa.plot_preference(mixture)
    with pytest.raises(TypeError, match="must come from fit_preference"):
        nx_gpa.plot_survival(nx.path_graph(3))
    with pytest.raises(ValueError, match="got 'gama'"):
        nx_gpa.plot_traces(bent, names="gama")
    assert not plt.get_fignums()
    with pytest.raises(ValueError, match="one axes for each of alpha, epsilon"):
        nx_gpa.plot_posteriors(bent, plt.subplots(2)[1])
    with pytest.raises(TypeError, match="one matplotlib Axes; got tuple"):
        nx_gpa.plot_survival(bent, plt.subplots())


def test_two_fits_on_one_axes_keep_true_labels(bent, linear):
    survival = nx_gpa.plot_survival(linear, nx_gpa.plot_survival(bent))
    assert survival.get_xlabel() == "in-degree or degree"
    assert "in-degree or degree" in survival.get_ylabel()
    rule = nx_gpa.plot_preference(linear, nx_gpa.plot_preference(bent))
    assert rule.get_xlabel() == "$k$ = in-degree or degree - 3"
    for ax in survival, rule:
        labels = ax.get_legend_handles_labels()[1]
        assert "fit 2" in labels and len(set(labels)) == len(labels)
