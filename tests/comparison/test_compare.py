"""compare: equal terms, honest verdicts, failures and the plot."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import stats

import nx_gpa
from nx_gpa.comparison.laws import log_likelihood
from nx_gpa.comparison.models import MODELS
from nx_gpa.inference.maximum import maximise
from nx_gpa.snapshot.zipf_igp import zipf_law, zipf_targets
from nx_gpa.support.threads import one_thread
from tests.comparison.known_verdicts import LIGHT_TAILS, POWER_LAWS

QUICK = ["gpa-linear", "gpa-uniform", "power-law", "lognormal", "stretched-exponential"]
CLASSICAL = ["power-law", "lognormal"]


def grown(b, n=100_000):
    """Return undirected degrees with m = 3, and two stray nodes below it."""
    received = nx_gpa.gpa_degrees(n, b, m=3, seed=0)
    return nx_gpa.DegreeCounts([1, 2, *received.degrees + 3], [1, 1, *received.counts])


@pytest.fixture(scope="module")
def linear():
    return nx_gpa.compare(grown(nx_gpa.Linear(epsilon=3)), seed=0)


def test_the_true_model_wins_and_is_scale_free(linear):
    row = linear.table.loc["gpa-linear"]
    assert row.delta_bic <= 2 and row.fits and not linear.table.fits["gpa-uniform"]
    assert row.gamma_lower < 3 < row.gamma_upper
    assert linear.scale_free is True
    assert set(linear.fits) == set(MODELS)
    assert isinstance(linear.fits["gpa"], nx_gpa.PreferenceFit)
    assert linear.fits["power-law"].xmin == linear.xmin > linear.min_degree == 3


def test_all_models_are_scored_on_the_same_nodes(linear):
    for table, laws, lowest in (
        (linear.table, linear.laws, linear.min_degree),
        (linear.tail_table, linear.tail_laws, linear.xmin),
    ):
        nodes, k = linear.degrees.at_least(lowest), np.arange(lowest, 3000)
        degrees = np.repeat(nodes.degrees, nodes.counts)
        for model, law in laws.items():
            assert law.pmf(k).sum() + law.sf(k[-1]) == pytest.approx(1, abs=1e-8)
            assert table.log_likelihood[model] == pytest.approx(
                law.logpmf(nodes.degrees) @ nodes.counts
            )
        bic = table.parameters.astype(int) * np.log(len(degrees)) - 2 * table.log_likelihood
        np.testing.assert_allclose(table.delta_bic, bic - bic.min(), atol=1e-6)
        assert table.delta_bic.is_monotonic_increasing


def test_larger_families_are_at_least_as_likely(linear):
    for table in (linear.table, linear.tail_table):
        best = table.log_likelihood
        assert best["gpa"] > best["gpa-linear"] - 0.01
        assert best["gpa-power"] > best["gpa-linear"] - 0.01
    counted = linear.table.parameters[["gpa", "gpa-power", "gpa-linear", "gpa-uniform"]]
    assert counted.tolist() == [5, 3, 2, 1]


def test_uniform_attachment_scores_as_scipys_geometric_law(linear):
    nodes = linear.degrees.at_least(3)
    plain = stats.geom.logpmf(nodes.degrees - 2, 1 / (nodes.mean - 2)) @ nodes.counts
    assert linear.table.log_likelihood["gpa-uniform"] == pytest.approx(plain, abs=0.01)


def test_vuong_agrees_with_powerlaw(linear):
    import powerlaw

    nodes = linear.degrees.at_least(3)
    pair = [linear.laws[model] for model in ("lognormal", linear.table.index[0])]
    per_node = [np.repeat(law.logpmf(nodes.degrees), nodes.counts) for law in pair]
    theirs = powerlaw.loglikelihood_ratio(*per_node, normalized_ratio=True)
    assert tuple(linear.table.loc["lognormal", ["vuong", "vuong_p"]]) == pytest.approx(theirs)


def test_our_model_loses_to_a_lognormal():
    degrees = np.rint(np.random.default_rng(0).lognormal(1.5, 1, 50_000))
    result = nx_gpa.compare(degrees, models=QUICK, min_degree=1, seed=0)
    assert (result.table.index[0], result.scale_free) == ("lognormal", False)


@pytest.mark.parametrize(("n", "mean"), [(60, 3), (5000, 1), (1e9, 2), (1e5, 12), (200, 100)])
def test_poisson_degrees_are_never_scale_free(n, mean):
    k = np.arange(1000)
    tally = np.random.default_rng(0).multinomial(int(n), stats.poisson.pmf(k, mean) * (1 - 1e-9))
    # One hub must not make a tail either.
    counts = nx_gpa.DegreeCounts([*k, 100 * mean], [*tally, 1])
    assert not nx_gpa.compare(counts, models=QUICK, min_degree=1, seed=0).scale_free


def test_a_small_sample_settles_nothing():
    degrees = np.random.default_rng(0).zipf(2, 40)
    result = nx_gpa.compare(degrees, models=CLASSICAL, min_degree=1, seed=0)
    assert result.scale_free is None and "too small" in result.verdict


def test_the_verdict_comes_first_with_the_default_fits_gamma(linear):
    assert repr(linear).startswith("Yes, the tail is scale-free, with gamma")
    assert linear.verdict.count(". ") == 0
    assert linear.gamma == nx_gpa.fit_preference(linear.degrees, seed=0).interval("gamma")
    assert nx_gpa.compare(linear.degrees, models="lognormal", seed=0).verdict == linear.verdict


@pytest.mark.parametrize("name", [*POWER_LAWS, *LIGHT_TAILS])
def test_known_tails_get_no_wrong_answer(name):
    degrees = (POWER_LAWS | LIGHT_TAILS)[name](20_000, np.random.default_rng(0))
    answer = nx_gpa.compare(degrees, models="power-law", seed=0).scale_free
    assert answer is not (name in LIGHT_TAILS)
    if name.startswith(("BA", "Poisson", "uniform", "negative")) and "Pareto" not in name:
        assert answer is not None


def test_a_tail_heavier_than_its_body_suggests_is_not_called_level():
    rng = np.random.default_rng(0)
    degrees = np.append(rng.zipf(3.5, 50_000), rng.integers(20, 2000, 150))
    result = nx_gpa.compare(degrees, models="power-law", seed=0)
    assert result.scale_free is not True


def test_a_lognormal_that_wins_as_a_power_law_does_not_refute_one():
    degrees = np.rint(stats.pareto.rvs(1.5, scale=0.5, size=20_000, random_state=0))
    result = nx_gpa.compare(degrees, models=CLASSICAL, min_degree=1, seed=0)
    assert result.table.index[0] == "lognormal" and result.scale_free is not False


def test_two_names_for_one_law_cannot_be_told_apart():
    counts = nx_gpa.DegreeCounts(np.arange(1, 13), 2 ** np.arange(11, -1, -1))
    models = ["gpa-linear", "truncated-power-law"]
    result = nx_gpa.compare(counts, models=models, min_degree=1, seed=0)
    assert "cannot be told apart" in result.ranking


def test_a_failed_model_says_why_and_the_rest_still_run():
    counts = nx_gpa.DegreeCounts([1, 2, 3, 4], [900, 10, 900, 10])
    result = nx_gpa.compare(counts, models=["zipf-igp", *CLASSICAL], min_degree=1, seed=0)
    assert result.table.index[-1] == "zipf-igp" and "zipf-igp" not in result.fits
    assert "both a body and a tail" in result.table.note["zipf-igp"]
    assert result.table.note["zipf-igp"] in repr(result)
    assert "none of these fits" in result.ranking
    alone = nx_gpa.compare(counts, models=["zipf-igp"], min_degree=1, seed=0)
    assert "No model could be fitted" in repr(alone)
    alone.plot().savefig(io.BytesIO(), dpi=20)


def test_zero_in_degrees_are_left_out_for_every_model():
    counts = nx_gpa.gpa_degrees(3000, nx_gpa.Linear(epsilon=1), seed=0)
    result = nx_gpa.compare(counts, models=["gpa", "power-law"], seed=0)
    assert result.fits["gpa"].min_degree == 0
    assert result.min_degree == 1 == result.laws["gpa"].lowest


def test_a_row_depends_on_neither_threads_nor_the_other_models(linear, capfd):
    with one_thread():
        few = nx_gpa.compare(linear.degrees, models=["gpa-linear"], min_degree=3, seed=0)
    own = ["log_likelihood", "ks", "xi", "xi_lower"]
    pd.testing.assert_frame_equal(few.table[own], linear.table.loc[["gpa-linear"], own])
    assert capfd.readouterr() == ("", "")


def test_result_survives_pickling(linear):
    copy = pickle.loads(pickle.dumps(linear))
    assert (repr(copy), copy._repr_html_()) == (repr(linear), linear._repr_html_())


def test_plot_draws_a_few_models_and_keeps_the_title_as_typed(linear):
    figure = linear.plot(title=r"$\not math$")
    figure.savefig(io.BytesIO(), dpi=20)
    assert figure.get_suptitle() == r"$\not math$"
    assert [ax.get_title("left") for ax in figure.axes] == ["(a)", "(b)"]
    lines = {line.get_label(): line.get_data() for line in figure.axes[0].lines}
    assert len(lines) == 4
    k, shares = lines[linear.table.index[0]]
    assert shares == pytest.approx(linear.degrees.survival(k - 1), abs=0.005)
    k, shares = lines[f"power law from {linear.xmin}"]
    assert shares[0] == pytest.approx(linear.degrees.survival(linear.xmin - 1))
    k, exponents = figure.axes[1].lines[0].get_data()
    assert exponents[k > 30] == pytest.approx(3, abs=0.2)


def test_plot_on_the_users_axes(linear):
    figure, axes = pyplot.subplots(1, 3)
    assert linear.plot(ax=axes[0], models=list(MODELS)) is linear.plot(ax=axes[1:]) is figure
    assert len(axes[0].lines) == len(MODELS) + 1
    with pytest.raises(ValueError, match="one Axes or two"):
        linear.plot(ax=axes)


def test_the_maxima_are_as_high_as_a_search_by_tempering_finds(linear):
    rng, targets = np.random.default_rng(1), zipf_targets(linear.degrees, 3).values()
    laws = [zipf_law(maximise(target, rng), linear.degrees, 3) for target in targets]
    nodes = linear.degrees.at_least(3)
    searched = log_likelihood(laws[linear.table.parameters["zipf-igp"] - 5], nodes)
    assert linear.table.log_likelihood["zipf-igp"] > searched - 0.1


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"models": ["powerlaw"]}, ValueError, "'power-law'"),
        ({"models": []}, ValueError, "at least one"),
        ({"models": 3}, TypeError, "list of names"),
        ({"min_degree": 0}, ValueError, "at least 1"),
        ({"min_degree": "best"}, ValueError, "auto"),
        ({"min_degree": 3}, ValueError, "lower min_degree"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        nx_gpa.compare(nx_gpa.DegreeCounts([1, 2, 3, 4], [90, 30, 10, 3]), **options)
