"""Figures 5 and 6, and what the priors and the tree equation do on a Barabási-Albert graph."""

import networkx as nx
from timing import show

import nx_gpa
from paper import grid
from paper.grid import CELLS, EPSILONS, PARAMETERS, cell_title, label_once, panels, rule

AS_WRITTEN = {
    "family": "power-linear",
    "min_degree": 0,
    "tree": True,
    "priors": nx_gpa.Priors.paper(),
}


def figures():
    barabasi_albert()
    rules = [rule(*cell, epsilon) for cell in CELLS for epsilon in EPSILONS]
    fits = {
        b: nx_gpa.fit_preference(nx_gpa.gpa_degrees(100_000, b, seed=seed), seed=1, **AS_WRITTEN)
        for seed, b in enumerate(rules)
    }
    recovery(fits)
    yield "05", survivals(fits)
    yield "06", posteriors(fits)


def barabasi_albert():
    counts = nx_gpa.degree_counts(nx.barabasi_albert_graph(100_000, 3, seed=1))
    settings = {
        "defaults": {},
        "tree equation": {"tree": True, "min_degree": 3},
        "power-linear alone": {"family": "power-linear"},
        "and the paper's priors": {"family": "power-linear", "priors": nx_gpa.Priors.paper()},
    }
    rows = []
    for name, options in settings.items():
        fit = nx_gpa.fit_preference(counts, seed=1, **options)
        rows.append({"settings": name} | {p: grid.spell(fit, p) for p in (*PARAMETERS, "xi")})
    show("A Barabási-Albert graph: 100,000 nodes, m = 3, alpha = beta = 1, xi = 0.5", rows)


def recovery(fits):
    rows = []
    for name, heavy in (("xi <= 0.85", False), ("xi > 0.85", True)):
        group = {b: fit for b, fit in fits.items() if (nx_gpa.degree_law(b).xi > 0.85) == heavy}
        covered = {
            p: sum(grid.covers(fit, p, getattr(b, p)) for b, fit in group.items())
            for p in PARAMETERS
        }
        beyond = sum(fit.threshold > fit.degrees.degrees[-1] for fit in group.values())
        rows.append(
            {"settings": name, "graphs": len(group)} | covered | {"k0 past the data": beyond}
        )
    show("Figure 6: how many 95% intervals hold the truth", rows)


def survivals(fits):
    figure, axes = panels("Figure 5: fits to simulated trees", len(CELLS))
    for ax, cell in zip(axes, CELLS, strict=True):
        for epsilon in EPSILONS:
            nx_gpa.plot_survival(fits[rule(*cell, epsilon)], ax, label=f"ε = {epsilon}")
        ax.set_title(cell_title(*cell))
    grid.shorten_legends(figure)
    label_once(figure, "in-degree", "share of nodes with this in-degree or more")
    return figure


def posteriors(fits):
    title = "Figure 6: posteriors for simulated trees, with the truth as black dots"
    figure, axes = panels(title, 4 * len(CELLS), size=(3, 1.4))
    for row, cell in zip(axes.reshape(-1, 4), CELLS, strict=True):
        for epsilon in EPSILONS:
            b, label = rule(*cell, epsilon), f"ε = {epsilon}" if cell == CELLS[0] else None
            nx_gpa.plot_posteriors(fits[b], row, names=PARAMETERS, label=label)
            for ax, name in zip(row, PARAMETERS, strict=True):
                ax.plot(getattr(b, name), 0, "ko", clip_on=False, zorder=4)
        row[0].set_ylabel(cell_title(*cell).replace(", ", "\n"))
    return figure
