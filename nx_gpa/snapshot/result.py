"""What every Bayesian fit gives back."""

import html
import os
import warnings
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from nx_gpa import __version__
from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.inference.chains import Posterior
from nx_gpa.inference.diagnostics import Diagnostics
from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.snapshot.archive import write_archive
from nx_gpa.snapshot.check import REPLICATES, Check, check_grid, check_survival, resample
from nx_gpa.support.checks import GPAWarning

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_HANDFUL = 10
_TAIL_NAMES = ("xi", "tail_index", "gamma")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fit:
    """A posterior over degree laws: what `PreferenceFit` and `ZipfIGPFit` share.

    Attributes
    ----------
    degrees : DegreeCounts
        The data.
    min_degree : int
        The lowest degree that the model was fitted to.
    draws : dict of ndarray
        Posterior draws by name, each of shape (chain, draw).
    estimate : dict of float
        One draw of high posterior density. Separate medians can lie off the posterior's ridge.
    families : dict of float
        The posterior probability of each family that was tried.
    log_evidence : float
        The log marginal likelihood.
    diagnostics : Diagnostics
        R-hat and the effective sample size, by name.
    seed : int
        The seed that repeats this fit.
    settings : dict
        The other arguments of the call.
    """

    model: ClassVar[str]
    title: ClassVar[str]

    degrees: DegreeCounts
    min_degree: int
    draws: dict[str, Floats]
    estimate: dict[str, float]
    families: dict[str, float]
    log_evidence: float
    diagnostics: Diagnostics
    seed: int
    settings: dict[str, Any]

    def law_of(self, draw: dict[str, float], up_to: float = np.inf) -> DiscreteLaw:
        """Return one draw's law of the degree, given that it is at least `min_degree`.

        It need hold only for degrees up to `up_to`.
        """
        raise NotImplementedError

    @property
    def threshold(self) -> float | None:
        """The degree above which the tail has a form of its own, if it has."""
        raise NotImplementedError

    def _findings(self) -> dict[str, str]:
        """Return the lines of the answer that are particular to the model, by heading."""
        raise NotImplementedError

    @property
    def converged(self) -> bool:
        """Whether R-hat is at most 1.01 and a quarter of the draws are effective, throughout."""
        return self.diagnostics.converged

    @property
    def fitted(self) -> DegreeCounts:
        """The counts that the model was fitted to."""
        return self.degrees.at_least(self.min_degree)

    def interval(self, name: str) -> tuple[float, float, float]:
        """Return the median and the ends of the 95% interval of a parameter, or of gamma."""
        values = self.draws["xi" if name == "gamma" else name]
        if name == "gamma":
            with np.errstate(divide="ignore", over="ignore"):
                values = 1 + 1 / np.where(values > 0, values, 0.0)
        median, lower, upper = np.quantile(values, [0.5, 0.025, 0.975], method="inverted_cdf")
        return float(median), float(lower), float(upper)

    def summary(self) -> "pd.DataFrame":
        """Return each parameter's median, 95% interval, R-hat and bulk effective sample size.

        gamma, the exponent of the pmf, is 1 + 1 / xi. It is infinite for a light tail.
        """
        import pandas as pd

        sources = {name: name for name in self.draws} | {"gamma": "xi"}
        rows = [
            (*self.interval(name), self.diagnostics.r_hat[source], self.diagnostics.ess[source])
            for name, source in sources.items()
        ]
        return pd.DataFrame(rows, list(sources), ["median", "lower", "upper", "r_hat", "ess"])

    def thinned(self, count: int) -> list[dict[str, float]]:
        """Return this many draws, evenly spaced through the chains."""
        picks = np.linspace(0, self.draws["xi"].size - 1, count).astype(int)
        columns = [values.ravel()[picks].tolist() for values in self.draws.values()]
        return [dict(zip(self.draws, row, strict=True)) for row in zip(*columns, strict=True)]

    def survival_draws(self, degrees: Floats, count: int = 200) -> Floats:
        """Return the share of the fitted nodes above each degree, a row for each draw."""
        return np.array(
            [self.law_of(draw, degrees.max()).sf(degrees) for draw in self.thinned(count)]
        )

    def check(self) -> Check:
        """Test the model against the nodes that it was fitted to.

        Returns
        -------
        Check
            With ``ks``, ``tail_ratio``, ``p_value`` and the verdict ``fits``.
        """
        return self._check

    @cached_property
    def _check(self) -> Check:
        return check_survival(self.fitted, *self._replicates())

    def _replicates(self) -> tuple[Floats, Floats, Floats]:
        """Return degrees, rows of expected survival, and that of data replicated from each."""
        grid = check_grid(self.fitted, self.min_degree)
        expected = self.survival_draws(grid, REPLICATES // 2).repeat(2, axis=0)
        return (
            grid,
            expected,
            resample(expected, self.fitted.n_nodes, np.random.default_rng(self.seed)),
        )

    def plot(self, title: str | None = None) -> "Figure":
        """Draw the fit over the data, with the posteriors and the traces.

        Parameters
        ----------
        title : str, optional
            Shown as typed, never as mathtext.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from nx_gpa.plotting.fits import plot_fit

        return plot_fit(self, title)

    def to_arviz(self) -> Any:
        """Return the draws as an ArviZ ``DataTree``. This needs the package arviz-base."""
        try:
            from arviz_base import from_dict
        except ImportError as cause:
            raise ImportError("to_arviz() needs arviz-base: pip install arviz-base") from cause
        return from_dict({"posterior": dict(self.draws)})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fit, with its counts, settings and seed, for `load_fit` to read."""
        counts = self.degrees
        header: dict[str, Any] = {
            field.name: getattr(self, field.name) for field in fields(self)
        } | {
            "model": self.model,
            "written_by": __version__,
            "degrees": {
                "degree": counts.degree,
                "directed": counts.directed,
                "multigraph": counts.multigraph,
                "notes": counts.notes,
            },
            "draws": list(self.draws),
            "diagnostics": asdict(self.diagnostics),
        }
        arrays = {f"draws/{name}": values for name, values in self.draws.items()}
        for name in [name for name, value in header.items() if isinstance(value, np.ndarray)]:
            arrays[name] = header.pop(name)
        write_archive(path, header, {"degrees": counts.degrees, "counts": counts.counts, **arrays})

    def warned(self) -> Self:
        """Return the fit, with a warning if its chains have not converged."""
        if complaint := self.diagnostics.complaint:
            message = f"the fit has not converged: {complaint}; try more draws or one family"
            warnings.warn(message, GPAWarning, stacklevel=3)
        return self

    def spell(self, name: str) -> str:
        """Return a parameter with its median and 95% interval, as text."""
        constant = len(set(self.interval(name))) == 1 and name not in _TAIL_NAMES
        median, lower, upper = (format_number(value) for value in self.interval(name))
        return f"{name} = {median}" + ("" if constant else f" [{lower}, {upper}]")

    def _answer(self) -> tuple[str, dict[str, str]]:
        check = self.check()
        doubts = []
        if not check.fits:
            doubts.append("THE MODEL DOES NOT FIT these degrees, so do not rely on the estimates.")
        if complaint := self.diagnostics.complaint:
            doubts.append(f"NOT CONVERGED: {complaint}.")
        lines = {"data": "\n".join([self.degrees.describe(), *self.degrees.notes])}
        lines |= self._findings()
        if self.threshold is not None:
            above = self.degrees.at_least(int(self.threshold) + 1).n_nodes
            if above <= _HANDFUL:
                nodes = "1 node" if above == 1 else f"{above} nodes"
                lines["tail"] += (
                    f"\nit rests on a handful of nodes: {nodes} above degree {self.threshold:,.0f}"
                )
        return "\n".join([*doubts, f"{self.title}: medians [95% intervals]"]), lines | {
            "check": repr(check)
        }

    def __repr__(self) -> str:
        heading, lines = self._answer()
        rows = [f"  {name:8}" + text.replace("\n", "\n" + 10 * " ") for name, text in lines.items()]
        return "\n".join([heading, *rows])

    def _repr_html_(self) -> str:
        def markup(text: str) -> str:
            return html.escape(text).replace("\n", "<br>")

        heading, lines = self._answer()
        rows = "".join(
            f'<tr><th>{name}</th><td style="text-align: left">{markup(text)}</td></tr>'
            for name, text in lines.items()
        )
        table = self.summary().to_html(float_format=format_number)
        return f"<div><p><strong>{markup(heading)}</strong></p><table>{rows}</table>{table}</div>"


def sampled_fields(posterior: Posterior) -> dict[str, Any]:
    """Return the fields of a `Fit` that come straight from the sampler."""
    return {
        "draws": posterior.draws,
        "estimate": posterior.estimate,
        "families": posterior.probabilities,
        "diagnostics": posterior.diagnostics,
    }


def format_number(value: float) -> str:
    """Write an estimate to four figures, and a large one in full."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"
