"""fit_powerlaw, on published data, known exponents and awkward input."""

from importlib.resources import files

import numpy as np
import pytest
from scipy import special, stats

import nx_gpa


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
def test_many_nodes_are_sampled_and_the_result_says_so(n, monkeypatch):
    monkeypatch.setattr("nx_gpa.comparison.powerlaw_fit.MOST_NODES", 20_000)
    k = np.arange(1, 3000)
    counts = nx_gpa.DegreeCounts(k, np.rint(n * stats.zipf.pmf(k, 3)))
    first, second = (nx_gpa.fit_powerlaw(counts, min_degree=2) for _ in range(2))
    assert first.gamma == second.gamma == pytest.approx(3, abs=4 * 2 / np.sqrt(20_000))
    assert (first.fit.n, first.n_tail) == (20_000, counts.counts[1:].sum())
    assert "sample of 20,000" in repr(first)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(3))
def test_search_on_counts_picks_powerlaws_xmin(seed):
    import powerlaw

    degrees = np.ceil(4 * np.random.default_rng(seed).pareto(2, 3000))
    options = {"estimate_discrete": False, "parameter_ranges": {"alpha": [1, 20]}, "verbose": 0}
    assert nx_gpa.fit_powerlaw(degrees).xmin == powerlaw.Fit(degrees, True, **options).xmin


def test_three_degrees_are_enough():
    fit = nx_gpa.fit_powerlaw(nx_gpa.DegreeCounts([0, 1, 2, 3], [500, 80, 15, 5]))
    assert (fit.xmin, fit.n_tail) == (1, 100)


def test_a_tail_too_steep_for_powerlaw_is_flagged_and_still_right():
    degrees = np.random.default_rng(0).poisson(1000, 2000)
    fit = nx_gpa.fit_powerlaw(degrees, min_degree=1000)
    continuous = 1 + 1 / np.log(degrees[degrees >= 1000] / 999.5).mean()
    assert fit.gamma == pytest.approx(continuous, rel=0.01) and "too steep" in repr(fit)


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
