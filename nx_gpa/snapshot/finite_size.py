"""A likelihood for finite graphs with very heavy tails, learnt from graphs of the same size.

Where xi is near 1, a graph is far from its limit law: a few old hubs hold a share of the edges that
is random and still changing. So we grow graphs from plausible rules and fit a model of their
summaries given the rule: a synthetic likelihood. Each summary is measured against the limit law's
product formula, which leaves only the finite-size departure to be learnt.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.generate.generators import gpa_degrees, gpa_edges
from nx_gpa.inference.proposal import Sample, warm_up
from nx_gpa.model.discrete import Floats
from nx_gpa.model.preference import Preference, power_linear
from nx_gpa.snapshot.data import edges_per_node
from nx_gpa.snapshot.families import Family, make_rule
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs

Score = Callable[[Floats], Floats]

_LEAST_NODES = 100
# On fewer nodes an interval for xi is wide whatever the truth, and so is no sign of a heavy tail.
_LEAST_NODES_FOR_XI = 1000
_SUSPECT_XI = 0.8
_SUSPECT_HUB = 0.74
# These bound the time: the edges in one grown graph, and in all of one family's.
_MOST_EDGES_EACH = 3e6
_MOST_EDGES = 5e8
_GRAPHS = (400, 1400)
_ROUNDS = (0.15, 0.2, 0.25, 0.4)
# Rules are drawn from the posterior with its likelihood to this power, so that they surround it.
_FLATTENING = 0.4
# A family this far behind in flattened log evidence is not worth more graphs.
_HOPELESS = 8.0
_JOBS = 20


def matters(received: DegreeCounts, xi: Floats) -> bool:
    """Say whether a graph may be far from its limit, given draws of xi from the limit law.

    Hubs that are linked to most nodes stop gaining and so mimic a light tail, which is why their
    size is looked at too.
    """
    hub = math.log(received.degrees[-1]) / math.log(received.mean * received.n_nodes)
    high_xi = np.quantile(xi, 0.975) > _SUSPECT_XI and received.n_nodes >= _LEAST_NODES_FOR_XI
    return bool((high_xi or hub >= _SUSPECT_HUB) and received.n_nodes >= _LEAST_NODES)


class Correction:
    """Graphs like the one observed, and the likelihood that they give each family."""

    def __init__(
        self, received: DegreeCounts, rng: np.random.Generator, progress: Progress
    ) -> None:
        nodes, self.m = received.n_nodes, edges_per_node(received)
        self.n = min(nodes, max(int(_MOST_EDGES_EACH / max(self.m, 1)), _LEAST_NODES))
        self._summaries = _Summaries(received, self.n, self.m)
        self._rng, self._progress, self._multigraph = rng, progress, received.multigraph
        # Smaller graphs say nothing of the k that only a larger one's top nodes have.
        typical = received.survival(received.degrees) * self.n >= 4 * (self.m + 1)
        self.reach = np.inf if self.n == nodes else received.degrees[typical].max(initial=0)

    @property
    def is_possible(self) -> bool:
        """Whether graphs can be grown that are like the data, within the bound on time."""
        return 0 < self.m < self.n / 4

    def learn(self, families: Mapping[str, Family], *, screen: bool) -> dict[str, Family] | None:
        """Return the families under their learnt likelihoods.

        With `screen`, return None at once if the low degrees are far from those of any rule.
        """
        summaries = self._summaries
        scores: dict[str, Score] = dict.fromkeys(families, summaries.vague_log_likelihood)
        rounds: dict[str, list[tuple[Floats, Floats]]] = {name: [] for name in families}
        graphs = np.clip(_MOST_EDGES / (self.n * max(self.m, 1)), *_GRAPHS)
        for share in _ROUNDS:
            trials = self._explore(families, scores)
            if screen and share == _ROUNDS[0]:
                near = [families[name].rules(self._pick(trials[name], 1000)) for name in trials]
                if not summaries.body_is_plausible(np.concatenate(near)):
                    return None
            best = max(trial.log_evidence for trial in trials.values())
            for name, family in families.items():
                if len(rounds[name]) >= 2 and trials[name].log_evidence < best - _HOPELESS:
                    continue
                count = int(share * graphs * (1 if family.dimension > 1 else 0.3))
                rules = family.rules(self._pick(trials[name], count))
                rounds[name].append((rules, self.grow(rules, summaries.of)))
                recent = map(np.concatenate, zip(*rounds[name][-2:], strict=True))
                scores[name] = _Emulator(summaries, family.dimension, *recent)
        return {name: family.scored_by(scores[name]) for name, family in families.items()}

    def grow(self, rules: Floats, measure: Callable[[DegreeCounts], Floats]) -> Floats:
        """Grow one graph by each rule, and return a row of measurements for each."""

        def job(part: Floats, stream: np.random.Generator) -> list[Floats]:
            return [measure(self._degrees(make_rule(*r), stream)) for r in part.tolist()]

        parts = zip(np.array_split(rules, _JOBS), self._rng.spawn(_JOBS), strict=True)
        rows = run_jobs([partial(job, *part) for part in parts], self._progress)
        return np.array([row for part in rows for row in part])

    def _degrees(self, b: Preference, rng: np.random.Generator) -> DegreeCounts:
        if not self._multigraph:
            return gpa_degrees(self.n, b, self.m, rng)
        targets = gpa_edges(self.n, b, self.m, rng, multigraph=True)[:, 1]
        return DegreeCounts.from_degrees(np.bincount(targets, minlength=self.n))

    def _explore(
        self, families: Mapping[str, Family], scores: dict[str, Score]
    ) -> dict[str, Sample]:
        def job(name: str, stream: np.random.Generator) -> Sample:
            flat = families[name].scored_by(lambda rules: _FLATTENING * scores[name](rules))
            return warm_up(flat, stream, 1).trial

        pairs = zip(families, self._rng.spawn(len(families)), strict=True)
        trials = run_jobs([partial(job, *pair) for pair in pairs], self._progress)
        return dict(zip(families, trials, strict=True))

    def _pick(self, trial: Sample, count: int) -> Floats:
        return trial.points[trial.pick(count, self._rng)]


class _Residuals(NamedTuple):
    """Summaries measured against rules, and the shape of each rule where the data can see it."""

    values: Floats
    log_jacobian: Floats
    shape: Floats


class _Summaries:
    """What is measured on a graph: the hazard in bins of low k, then the k at a few high ranks.

    The top m nodes, up to 3, are left out. They hold whatever edges the others do not, up to a link
    from every node, so their sizes add little and are far from Gaussian.
    """

    def __init__(self, received: DegreeCounts, n: int, m: float) -> None:
        self._n, self._largest = n, float(received.degrees[-1])
        cells = math.log(
            max(n * (m + 1 if received.multigraph else 1), self._largest) + 1
        ) / math.log(1.2)
        self._edges = edges = np.unique(np.round(1.2 ** np.arange(-4, cells + 1)))
        reached = received.survival(edges - 1) * n
        bins = [0, 1]
        for cell in range(2, len(edges)):
            full = reached[bins[-1]] - reached[cell] >= 30 and reached[cell] >= 40
            if full and edges[cell] >= 1.3 * edges[bins[-1]]:
                bins.append(cell)
        self._bins, self._body = np.array(bins), len(bins) - 1
        ranks = (min(math.ceil(m), 3) + 1) * 2 ** np.arange(30)
        self._ranks = ranks[ranks <= max(reached[bins[-1]] / 1.5, ranks[0])][::-1]
        self._stopped = -np.diff(reached[: bins[-1] + 1])
        self._passed = n * received.survival(np.arange(edges[bins[-1]])).sum()
        self.observed = self.of(received)

    def of(self, received: DegreeCounts) -> Floats:
        """Return the summaries of a graph, scaled to the size that is grown."""
        reached = received.survival(self._edges[self._bins] - 1) * self._n
        hazards = np.log(np.log((reached[:-1] + 1) / (reached[1:] + 0.5)))
        k, counts = received.degrees[::-1], received.counts[::-1] * (self._n / received.n_nodes)
        at_least = counts.cumsum()
        row = np.searchsorted(at_least, self._ranks - 0.5)
        # Nodes that tie are spread evenly up to the next k.
        return np.append(hazards, k[row] + (at_least[row] - self._ranks + 0.5) / counts[row])

    def residuals(self, rules: Floats, summaries: Floats) -> _Residuals:
        """Measure summaries against the product formula, with the lambda that suits the low k.

        Sizes become gaps in the cumulative hazard, which in the limit follow one law for any rule.
        """
        edges, last = self._edges, self._bins[-1]
        weights = power_linear((edges[1:] + edges[:-1] - 1) / 2, *rules.T[..., None])
        weights[weights[:, -1] > 1e100] = np.nan
        malthusian = weights[:, :last] @ self._stopped / self._passed
        rates = np.log1p(malthusian[:, None] / weights)
        fall = np.zeros((len(rules), len(edges)))
        np.cumsum(rates * np.diff(edges), axis=1, out=fall[:, 1:])
        hazards = np.log(np.diff(fall[:, self._bins]) + 1e-12)

        sizes = np.broadcast_to(summaries[..., self._body :], (len(rules), len(self._ranks)))
        cell = np.searchsorted(edges, sizes, side="right") - 1
        rate = np.take_along_axis(rates, cell, 1)
        at_sizes = np.take_along_axis(fall, cell, 1) + rate * (sizes - edges[cell])
        gaps = np.diff(at_sizes, prepend=fall[:, last, None])
        roots = np.sqrt(np.abs(gaps) + 1e-3)  # The root of a gamma variable is nearly Gaussian.

        top = max(np.searchsorted(edges, self._largest, side="right"), last + 4)
        marks = np.unique(np.linspace(last, min(top, len(edges) - 1), 5).astype(int))
        return _Residuals(
            np.column_stack([summaries[..., : self._body] - hazards, np.sign(gaps) * roots]),
            np.log(rate / roots).sum(1),
            np.column_stack([hazards, np.log(np.diff(fall[:, marks]) + 1e-12)]),
        )

    def vague_log_likelihood(self, rules: Floats) -> Floats:
        """Return a likelihood to start from, loose enough for any finite-size departure."""
        values, log_jacobian, _ = self.residuals(rules, self.observed)
        tail = (((values[:, self._body :] - 0.8) / 0.35) ** 2).sum(1)
        return log_jacobian - (self._body_misfit(values) + tail) / 2

    def body_is_plausible(self, rules: Floats) -> bool:
        """Say whether any of these rules comes near the hazards at low k."""
        misfit = self._body_misfit(self.residuals(rules, self.observed).values)
        return bool(np.nanmin(misfit) < 10 + 2.5 * self._body)

    def _body_misfit(self, values: Floats) -> Floats:
        """Return chi-squared, allowing lambda to be off by 5% and to drift with age."""
        stopped = np.add.reduceat(self._stopped, self._bins[:-1])
        drift = 0.02 * np.log1p(self._edges[self._bins[:-1]])
        covariance = np.diag(1 / (stopped + 1) + 1e-5) + np.outer(drift, drift) + 0.05**2
        body = values[:, : self._body]
        return (body @ np.linalg.inv(covariance) * body).sum(1)


class _Emulator:
    """The density of the observed summaries given a rule, regressed on grown graphs.

    The hazard at k = 0 tracks the hubs' share of the edges, so it varies widely. It gets a spread
    that depends on the rule, and the other summaries, which follow it closely, are taken given it.
    """

    def __init__(self, summaries: _Summaries, dimension: int, rules: Floats, grown: Floats) -> None:
        self._summaries = summaries
        values, _, shape = summaries.residuals(rules, grown)
        self._centre = shape.mean(0)
        _, spreads, axes = np.linalg.svd(shape - self._centre, full_matrices=False)
        count = min(dimension, int((spreads > 1e-6 * spreads[0]).sum()))
        self._whiten = axes[:count].T / spreads[:count] * math.sqrt(len(shape))

        linear, quadratic = self._features(shape)
        first, evenly = values[:, :1], np.ones(len(rules))
        errors = first - quadratic @ _Regression(quadratic, first, evenly).slopes
        log_errors = np.log(np.abs(errors) + 0.3 * errors.std() + 1e-9)
        self._log_spread = _Regression(linear, log_errors, evenly).slopes
        spread = np.exp(linear @ self._log_spread)
        self._first = _Regression(quadratic / spread, first / spread, evenly)

        off = grown[:, :1] - summaries.observed[0]
        off /= np.quantile(np.abs(off), 0.7) + 1e-9
        features = np.column_stack([quadratic, off * linear, off**2])
        self._rest = _Regression(features, values[:, 1:], 1 / (1 + off[:, 0] ** 2) ** 2)

    def _features(self, shape: Floats) -> tuple[Floats, Floats]:
        """Return polynomials in the shape's principal components, tamed far from the graphs."""
        white = (shape - self._centre) @ self._whiten
        tamed, ones = 3 * np.tanh(white / 3), np.ones(len(white))
        i, j = np.triu_indices(white.shape[1])
        return np.column_stack([ones, tamed]), np.column_stack(
            [ones, white, tamed[:, i] * tamed[:, j]]
        )

    def __call__(self, rules: Floats) -> Floats:
        values, log_jacobian, shape = self._summaries.residuals(rules, self._summaries.observed)
        linear, quadratic = self._features(shape)
        spread = np.exp(linear @ self._log_spread)
        first = self._first.log_density(quadratic / spread, values[:, :1] / spread, freedom=6)
        features = np.pad(quadratic, ((0, 0), (0, linear.shape[1] + 1)))
        rest = self._rest.log_density(features, values[:, 1:], freedom=30)
        return first - np.log(spread[:, 0]) + rest + log_jacobian


class _Regression:
    """Weighted least squares, with correlated Student-t errors."""

    def __init__(self, features: Floats, values: Floats, weights: Floats) -> None:
        weighted = features.T * weights
        self._inverse = np.linalg.inv(weighted @ features + 1e-6 * np.eye(features.shape[1]))
        self.slopes = self._inverse @ weighted @ values
        errors = values - features @ self.slopes
        # Few graphs make the errors look smaller than they are.
        spare = max(weights.sum() - (features.shape[1] + values.shape[1]) / 2, 1)
        covariance = (errors.T * weights) @ errors / spare + 1e-10 * np.eye(values.shape[1])
        factor = np.linalg.cholesky(covariance)
        self._whiten, self._log_scale = np.linalg.inv(factor).T, np.log(factor.diagonal()).sum()

    def log_density(self, features: Floats, values: Floats, freedom: float) -> Floats:
        """Return the log density up to a constant, less a penalty where it would extrapolate."""
        distance = (((values - features @ self.slopes) @ self._whiten) ** 2).sum(1)
        leverage = (features @ self._inverse * features).sum(1)
        fit = -(freedom + values.shape[1]) / 2 * np.log1p(distance / freedom)
        return fit - self._log_scale - np.maximum(leverage - 0.3, 0)
