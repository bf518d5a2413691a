"""The result of `compare`."""

import html
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from nx_gpa.comparison.exponent import LocalExponent
from nx_gpa.comparison.powerlaw_fit import PowerLawFit
from nx_gpa.comparison.ranking import ranking
from nx_gpa.comparison.scores import Scores
from nx_gpa.comparison.verdict import judge
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.exponents import LIGHT_GAMMA
from nx_gpa.snapshot.check import degree_grid
from nx_gpa.snapshot.preference_result import PreferenceFit
from nx_gpa.support.checks import one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHOWN = {
    "delta_bic": "{:,.1f}",
    "ks": "{:.3f}",
    "vuong_p": "{:.2g}",
    "xi": "{:.3f}",
    "gamma": "{:.2f}",
}


class Comparison:
    """Whether a network's degrees are scale-free, and models of them. `compare` makes one.

    Attributes
    ----------
    verdict : str
        Yes, no or undecided, in one sentence with its reason.
    scale_free : bool or None
        The same answer; None if the data do not settle it.
    gamma : tuple of float
        The median and the 95% interval that `fit_preference` gives by default with this seed.
    table : pandas.DataFrame
        The scores on the nodes from `min_degree` up: a row for each model, best first.
    tail_table : pandas.DataFrame
        The scores of the models refitted to the nodes from `xmin` up.
    ranking : str
        What the tables show, in a few sentences.
    power_law : PowerLawFit
        The power law from `xmin` up, with its ``p_value``.
    fits : dict
        By model: a `Fit` for the Bayesian models, a `PowerLawFit` for "power-law", and the fitted
        law for the rest. A model that failed has none.
    laws, tail_laws : dict
        By model, the maximum-likelihood law that each table scores.
    degrees : DegreeCounts
        The data.
    min_degree, xmin : int
        The lowest degree in `table`, and in `tail_table`.
    seed : int
        The seed that repeats this comparison.
    """

    def __init__(
        self,
        degrees: DegreeCounts,
        scores: list[Scores],
        default_fit: PreferenceFit,
        power_law: PowerLawFit,
        exponent: LocalExponent,
        seed: int,
    ) -> None:
        self.degrees, self.power_law, self.seed = degrees, power_law, seed
        self._scores, self._exponent = scores, exponent
        whole, tail = scores[0], scores[-1]
        self.table, self.tail_table = whole.table.copy(), tail.table.copy()
        self.min_degree, self.xmin = whole.lowest, tail.lowest
        self.laws, self.tail_laws = (
            {model: entry.law for model, entry in each.entries.items()} for each in (whole, tail)
        )
        self.fits: dict[str, Any] = {
            model: power_law if model == "power-law" else entry.posterior or entry.law
            for model, entry in whole.entries.items()
        }
        self.scale_free, self.verdict, self._judged = judge(exponent, default_fit)
        self.gamma = default_fit.interval("gamma")
        self.ranking = " ".join(map(ranking, scores))

    def plot(
        self, title: str | None = None, *, ax: Any = None, models: Iterable[str] | None = None
    ) -> "Figure":
        """Draw (a) a few models over the data, and (b) the local exponent behind the verdict.

        Parameters
        ----------
        title : str, optional
            Shown as typed, never as mathtext.
        ax : Axes or a pair of Axes, optional
            Where to draw. One gets panel (a) alone. The default is a figure two columns wide.
        models : list of str, optional
            By default, the first model of `table`, the power law, and the best of the classical
            laws with a light tail. The power law starts at `xmin`, and the others at `min_degree`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from nx_gpa.plotting.comparison import Curve, ExponentBand, plot_comparison

        models = self._few_models() if models is None else models
        curves = []
        for model in [models] if isinstance(models, str) else models:
            one_of("each model", model, self.laws)
            law = self.tail_laws.get(model) if model == "power-law" else None
            law = law or self.laws[model]
            grid = degree_grid(law.lowest, self.degrees.degrees[-1])
            label = f"power law from {law.lowest:,}" if model == "power-law" else model
            curves.append(
                Curve(label, grid, self.degrees.survival(law.lowest - 1) * law.sf(grid - 1))
            )
        judged = self._judged.lowest, self._judged.highest
        has_gamma = self.scale_free is not False and self.gamma[0] <= LIGHT_GAMMA
        band = ExponentBand(*self._exponent.band(), judged, self.gamma if has_gamma else None)
        return plot_comparison(self.degrees, curves, band, title, ax)

    def _few_models(self) -> list[str]:
        ranked = list(self.laws)
        light = [model for model in ranked if pd.isna(self.table.xi[model])]
        return list(dict.fromkeys([*ranked[:1], *{"power-law"} & set(ranked), *light[:1]]))

    def text(self, notes: Iterable[str]) -> str:
        """Return the verdict, then the data with these notes, then the tables.

        :meta private:
        """
        lines = [_folded(self.verdict), "", f"Data: {self.degrees.describe()}"]
        lines += [f"  {note}" for note in notes]
        for scores in self._scores:
            lines += ["", _folded(ranking(scores)), _brief(scores).to_string(index_names=False)]
            lines += [f"{model}: {note}" for model, note in scores.table.note.items() if note]
        if self.power_law.latest_test is not None:
            lines += ["", _folded(f"Bootstrap: {self.power_law.test_sentence}.")]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.text(self.degrees.notes)

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{html.escape(self.verdict)}</strong></p>"]
        for scores in self._scores:
            table = _brief(scores).assign(note=scores.table.note).to_html(index_names=False)
            parts.append(f"<p>{html.escape(ranking(scores))}</p>{table}")
        return f"<div>{''.join(parts)}</div>"


def _folded(text: str) -> str:
    return textwrap.fill(text, 88, break_on_hyphens=False)


def _brief(scores: Scores) -> pd.DataFrame:
    """Return the main columns as text, blank where a model has no value."""
    table = scores.table[["parameters", "delta_bic", "ks", "fits", "vuong_p", "xi", "gamma"]]
    text = {name: table[name].astype(object).map(_SHOWN.get(name, "{}").format) for name in table}
    return pd.DataFrame(text).where(table.notna(), "")
