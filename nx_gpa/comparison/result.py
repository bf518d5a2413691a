"""The result of `compare`."""

import html
import textwrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from nx_gpa.comparison.scores import Scores
from nx_gpa.comparison.verdict import ranking, scale_free
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.snapshot.check import degree_grid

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
    """Models of one network's degrees, scored on the same nodes. `compare` makes one.

    Attributes
    ----------
    table : pandas.DataFrame
        The scores on the nodes from `min_degree` up: a row for each model, best first.
    tail_table : pandas.DataFrame
        The scores of the models refitted to the nodes from `xmin` up.
    verdict : str
        What the tables show, in a few sentences.
    scale_free : bool or None
        Whether the tail can be called a power law; None if the data do not settle it.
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
        self, degrees: DegreeCounts, whole: Scores, tail: Scores, fits: dict[str, Any], seed: int
    ) -> None:
        self.degrees, self.fits, self.seed, self._scores = degrees, fits, seed, (whole, tail)
        self.table, self.tail_table = whole.table.copy(), tail.table.copy()
        self.min_degree, self.xmin = whole.lowest, tail.lowest
        self.laws, self.tail_laws = (
            {model: entry.law for model, entry in scores.entries.items()} for scores in self._scores
        )
        self.scale_free, conclusion = scale_free(whole, tail)
        self.verdict = " ".join([*map(ranking, self._distinct()), conclusion])
        if getattr(fits.get("gpa"), "finite_size", None):
            self.verdict += (
                " Hubs this large distort every law here; allowing for the graph's finite size, "
                f"gpa gives {fits['gpa'].spell('gamma')}."
            )

    def plot(self, title: str | None = None) -> "Figure":
        """Draw each model's survival over the data, and the models' xi side by side.

        Parameters
        ----------
        title : str, optional
            Shown as typed, never as mathtext.

        Returns
        -------
        matplotlib.figure.Figure
            With a row of panels for `table` and, if its nodes differ, one for `tail_table`.
        """
        from nx_gpa.plotting.comparison import Curve, Panel, plot_comparison

        panels = []
        for scores in self._distinct():
            grid = degree_grid(scores.lowest, 1.5 * self.degrees.degrees[-1])
            curves = [
                Curve(
                    model,
                    entry.law.sf(grid - 1),
                    entry.band(grid - 1),
                    entry.xi,
                    scores.table.delta_bic[model],
                )
                for model, entry in scores.entries.items()
            ]
            panels.append(Panel(scores.describe(), scores.nodes, grid, curves))
        return plot_comparison(panels, title)

    def _distinct(self) -> tuple[Scores, ...]:
        return self._scores[: 1 if self.xmin == self.min_degree else 2]

    def __repr__(self) -> str:
        lines = [f"Comparison: {self.degrees.describe()}"]
        for scores in self._distinct():
            lines += ["", f"On {scores.describe()}:", _brief(scores).to_string(index_names=False)]
            lines += [f"{model}: {note}" for model, note in scores.table.note.items() if note]
        return "\n".join([*lines, "", textwrap.fill(self.verdict, 88, break_on_hyphens=False)])

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{html.escape(self.verdict)}</strong></p>"]
        for scores in self._distinct():
            table = _brief(scores).assign(note=scores.table.note).to_html(index_names=False)
            parts.append(f"<p>On {html.escape(scores.describe())}:</p>{table}")
        return f"<div>{''.join(parts)}</div>"


def _brief(scores: Scores) -> pd.DataFrame:
    """Return the main columns as text, blank where a model has no value."""
    table = scores.table[["parameters", "delta_bic", "ks", "fits", "vuong_p", "xi", "gamma"]]
    text = {name: table[name].astype(object).map(_SHOWN.get(name, "{}").format) for name in table}
    return pd.DataFrame(text).where(table.notna(), "")
