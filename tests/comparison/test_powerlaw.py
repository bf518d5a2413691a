"""fit_powerlaw, on published data, known exponents and awkward input."""

import pickle
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

import nx_gpa
from tests.data.reference import quick


@pytest.mark.parametrize(
    ("name", "xmin", "gamma", "digits", "n_tail"),
    [("words", 7, 1.95, 2, 2958), ("terrorism", 12, 2.4, 1, 547)],
)
def test_published_fits_in_silence(name, xmin, gamma, digits, n_tail, capfd):
    fit = nx_gpa.fit_powerlaw(np.loadtxt(files("powerlaw") / f"reference_data/{name}.txt"))
    assert (fit.xmin, round(fit.gamma, digits), fit.n_tail) == (xmin, gamma, n_tail)
    assert (fit.fit.xmin, fit.sample_size) == (xmin, None)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("gamma", [3.5, 5])
def test_exponents_above_the_cap_of_three(gamma):
    fit = nx_gpa.fit_powerlaw(np.random.default_rng(0).zipf(gamma, 50_000))
    information = (
        np.diff(np.log(special.zeta(gamma + np.array([-0.01, 0, 0.01]), fit.xmin)), 2) / 1e-4
    )
    assert fit.gamma == pytest.approx(gamma, abs=4 / np.sqrt(fit.n_tail * information[0]))


@pytest.mark.parametrize("n", [1e7, 1e11])
def test_powerlaw_gets_a_fixed_sample_of_many_nodes(n, monkeypatch):
    monkeypatch.setattr("nx_gpa.comparison.powerlaw_fit.MOST_NODES", 20_000)
    k = np.arange(1, 3000)
    counts = nx_gpa.DegreeCounts(k, np.rint(n * stats.zipf.pmf(k, 3)))
    first, second = (nx_gpa.fit_powerlaw(counts, min_degree=2) for _ in range(2))
    assert first.gamma == pytest.approx(3, abs=0.01)
    theirs = first.fit.power_law.alpha
    assert theirs == second.fit.power_law.alpha == pytest.approx(3, abs=4 * 2 / np.sqrt(20_000))
    assert (first.fit.n, first.n_tail) == (20_000, counts.counts[1:].sum())
    assert first.sample_size == 20_000


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(3))
def test_search_on_counts_picks_powerlaws_xmin(seed):
    import powerlaw

    degrees = np.ceil(4 * np.random.default_rng(seed).pareto(2, 3000))
    options = {"estimate_discrete": False, "parameter_ranges": {"alpha": [1, 20]}, "verbose": 0}
    assert nx_gpa.fit_powerlaw(degrees).xmin == powerlaw.Fit(degrees, True, **options).xmin


def plain_fit(degrees, xmin):
    """Return gamma and the KS distance, by SciPy's optimiser and zeta function."""
    tail = np.sort(degrees[degrees >= xmin])
    gamma = optimize.minimize_scalar(
        lambda gamma: gamma * np.log(tail).mean() + np.log(special.zeta(gamma, xmin)),
        bounds=(1.0001, 60),
        options={"xatol": 1e-9},
    ).x
    observed = 1 - np.searchsorted(tail, tail) / len(tail)
    return gamma, np.abs(special.zeta(gamma, tail) / special.zeta(gamma, xmin) - observed).max()


@settings(quick, max_examples=40)
@given(st.floats(0.3, 6), st.sampled_from([1, 4, 300]), st.integers(0, 2**32))
def test_the_search_agrees_with_a_plain_one(index, scale, seed):
    degrees = np.ceil(np.minimum(scale * np.random.default_rng(seed).pareto(index, 150), 1e9))
    starts = [xmin for xmin in np.unique(degrees)[:-2] if (degrees >= xmin).sum() >= 10]
    fits = {xmin: fit for xmin in starts if (fit := plain_fit(degrees, xmin))[0] < 20}
    assume(fits)
    fit = nx_gpa.fit_powerlaw(nx_gpa.DegreeCounts.from_degrees(degrees))
    assert (fit.gamma, fit.ks) == pytest.approx(fits[fit.xmin], abs=1e-5)
    assert fit.ks == pytest.approx(min(ks for _, ks in fits.values()), abs=1e-5)


def test_the_p_value_of_the_words_data_is_igraphs():
    fit = nx_gpa.fit_powerlaw(np.loadtxt(files("powerlaw") / "reference_data/words.txt"))
    p = fit.p_value(seed=1)
    # Both figures are from 1,000 replicates.
    assert p == pytest.approx(0.69, abs=3 * 2**0.5 * 0.015) and p == fit.p_value(seed=1)
    assert p.error == pytest.approx(0.015, abs=0.001) and float(str(p)) == p
    assert f"p = {p:.3f} ± 0.015" in repr(fit) and "not ruled out" in repr(fit)
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


@pytest.mark.parametrize("min_degree", [None, 2])
def test_the_p_value_is_uniform_on_true_power_laws(min_degree):
    samples = np.random.default_rng(0).zipf(2.3, (150, 1000))
    fits = [nx_gpa.fit_powerlaw(sample, min_degree=min_degree) for sample in samples]
    p_values = [fit.p_value(100, seed) for seed, fit in enumerate(fits)]
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_the_p_value_rules_out_a_geometric_law():
    fit = nx_gpa.fit_powerlaw(np.random.default_rng(0).geometric(0.1, 5000), min_degree=5)
    p = fit.p_value(200, seed=0)
    assert p == 0 and p.error > 0 and "is ruled out" in repr(fit)


def test_three_degrees_are_enough():
    fit = nx_gpa.fit_powerlaw(nx_gpa.DegreeCounts([0, 1, 2, 3], [500, 80, 15, 5]))
    assert (fit.xmin, fit.n_tail) == (1, 100)


def test_a_tail_too_steep_for_powerlaw_is_still_right():
    degrees = np.random.default_rng(0).poisson(1000, 2000)
    fit = nx_gpa.fit_powerlaw(degrees, min_degree=1000)
    continuous = 1 + 1 / np.log(degrees[degrees >= 1000] / 999.5).mean()
    assert fit.gamma == pytest.approx(continuous, rel=0.01)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([4] * 100, {}, "regular"),
        ([1, 2, 3], {}, "at least 10 nodes"),
        (nx_gpa.DegreeCounts([0, 1, 2], [50, 20, 9]), {}, "3 different"),
        (nx_gpa.DegreeCounts([1, 2, 3], [50, 20, 9]), {"min_degree": 0}, "at least 1"),
    ],
)
def test_degenerate_input_is_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        nx_gpa.fit_powerlaw(data, **options)
