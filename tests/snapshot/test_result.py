"""Reading and exporting a fit."""

import dataclasses

import numpy as np
import pytest

import nx_gpa
from nx_gpa.support.report import format_interval

NAMES = ["alpha", "epsilon", "k0", "beta", "malthusian", "xi", "tail_index"]


def test_summary(bent_fit):
    summary = bent_fit.summary()
    assert list(summary.index) == [*NAMES, "gamma"]
    assert list(summary.columns) == ["median", "lower", "upper", "r_hat", "ess"]
    assert {draws.shape for draws in bent_fit.draws.values()} == {(4, 1000)}
    assert summary.loc["gamma", "upper"] == pytest.approx(1 + summary.loc["tail_index", "upper"])
    assert np.mean(bent_fit.draws["beta"] < summary.loc["beta", "lower"]) == pytest.approx(
        0.025, abs=0.003
    )


def test_the_point_estimate_has_the_datas_law(bent_fit):
    k = np.arange(100)
    assert bent_fit.law.mean() == pytest.approx(bent_fit.degrees.mean, rel=0.02)
    assert bent_fit.law.malthusian == pytest.approx(bent_fit.estimate["malthusian"])
    assert np.abs(bent_fit.law.sf(k) - bent_fit.degrees.survival(k)).max() < 1.95 / np.sqrt(50_000)
    assert len(nx_gpa.gpa_graph(50, bent_fit.preference, 3)) == 50


def test_the_repr_is_an_answer(barabasi_fit):
    for words in (
        "20,000 nodes",
        "k = degree - 3",
        "b(k) = k + epsilon",
        "tail_index",
        "model fits",
    ):
        assert words in repr(barabasi_fit)


def test_the_repr_opens_with_gamma_and_names_what_was_weighed(barabasi_fit):
    text = " ".join(repr(barabasi_fit).split())
    assert barabasi_fit.spell("gamma") in text[:150]
    for words in ("could have grown", "power-linear", "smooth"):
        assert words in text


@pytest.mark.parametrize(
    ("interval", "most", "text"),
    [
        ((16239.2, 570.9, 9.394e13), None, "not determined by these data"),
        ((16239.2, 570.9, 9.394e13), 100, "over 100"),
        ((7.5, 3.25, np.inf), 100, "7.5 [3.25, over 100]"),
        ((2414.0, 1800.0, 3001.5), None, "2,414 [1,800, 3,002]"),
    ],
)
def test_an_interval_that_says_nothing_is_put_in_words(interval, most, text):
    assert format_interval(interval, most) == text


def test_a_tail_of_few_nodes_is_pointed_out(bent_fit):
    assert "handful" not in repr(bent_fit)
    late = bent_fit.draws | {"k0": np.full((4, 1000), bent_fit.degrees.degrees[-2])}
    assert "handful of nodes" in repr(dataclasses.replace(bent_fit, draws=late))


def test_html_keeps_notes_as_text(bent_fit):
    counts = dataclasses.replace(bent_fit.degrees, notes=("read <b>.csv",))
    html = dataclasses.replace(bent_fit, degrees=counts)._repr_html_()
    assert "read &lt;b&gt;.csv" in html
    assert "r_hat" in html


def test_to_arviz(bent_fit):
    posterior = bent_fit.to_arviz()["posterior"]
    assert posterior["beta"].dims == ("chain", "draw")
    assert np.array_equal(posterior["beta"], bent_fit.draws["beta"])
