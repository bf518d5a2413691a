"""Figures 1 to 4, the misprints, and the equation for m > 1."""

from itertools import product

import numpy as np
from timing import show

import nx_gpa
from paper.grid import CELLS, EPSILONS, K0, cell_title, label_once, panels, rule

EXAMPLE = rule(alpha=0.5, beta=0.5, epsilon=1)
WIDE_EPSILONS = (0.01, *EPSILONS)
DASHES = ("-", "--", "-.", ":")


def figures():
    misprints()
    many_edges()
    yield "01", example_rule()
    yield "02", survivals("Figure 2: the limiting survival", 1, draw_law)
    yield "03", survivals("Figure 3: the law above $k_0$, and its IGP in grey", K0, draw_tail)
    yield "04", heat_maps()


def example_rule():
    figure, (ax,) = panels("Figure 1: a preference function", 1, 1, (5, 3.5))
    k = np.linspace(0, 2 * K0, 401)
    ax.plot(k, EXAMPLE(k))
    ax.axvline(K0, color="0.5", linestyle=":")
    ax.text(5, EXAMPLE(K0) + 0.5, r"$k^\alpha + \varepsilon$")
    ax.text(K0 + 7, EXAMPLE(K0 + 3), r"$b(k_0) + \beta\,(k - k_0)$")
    ax.set(xlabel="$k$", ylabel="$b(k)$", ylim=(0, None))
    return figure


def survivals(title, lowest, draw):
    figure, axes = panels(title, len(CELLS), sharex=True, sharey=True)
    k = np.unique(np.geomspace(lowest, 10_000, 200).round())
    for ax, cell in zip(axes, CELLS, strict=True):
        for epsilon, dashes in zip(WIDE_EPSILONS, DASHES, strict=True):
            law = nx_gpa.degree_law(rule(*cell, epsilon))
            draw(ax, law, k, linestyle=dashes, label=rf"$\varepsilon$ = {epsilon}")
        ax.set(title=cell_title(*cell), ylim=(1e-8, 2))
    axes[0].legend()
    label_once(figure, "$k$", "$P(K > k)$" if lowest == 1 else r"$P(K > k \mid K > k_0)$")
    return figure


def draw_law(ax, law, k, **style):
    ax.loglog(k, law.sf(k), **style)


def draw_tail(ax, law, k, **style):
    ax.loglog(k, law.igp().sf(k), color="0.8", linewidth=4, zorder=1)
    ax.loglog(k, law.sf(k) / law.sf(K0), **style)


def heat_maps():
    title = r"Figure 4: $\xi$, dashed where it is 0.5, as in the Barabási-Albert model"
    figure, axes = panels(title, len(WIDE_EPSILONS), sharey=True)
    steps = np.linspace(0.05, 2, 40)
    for ax, epsilon in zip(axes, WIDE_EPSILONS, strict=True):
        xi = [[nx_gpa.degree_law(rule(a, b, epsilon)).xi for a in steps] for b in steps]
        mesh = ax.pcolormesh(steps, steps, xi, cmap="Blues", vmin=0, vmax=1)
        ax.contour(steps, steps, xi, [0.5], colors="red", linestyles="--")
        ax.set_title(rf"$\varepsilon$ = {epsilon}")
    figure.colorbar(mesh, ax=axes, label=r"$\xi$")
    label_once(figure, r"$\alpha$", r"$\beta$")
    return figure


def misprints():
    law = nx_gpa.degree_law(EXAMPLE)
    b = EXAMPLE(np.arange(K0 + 1))
    rows = []
    for name, rate in {"the root": law.malthusian, "100": 100, "1e6": 1e6}.items():
        products = np.append(1, np.cumprod(b / (rate + b)))[:-1]
        tail = b[K0] / (rate - EXAMPLE.beta) * products[K0]
        sums = {"from n = 0": products.sum() + tail, "from n = 1": products[1:].sum() + tail}
        rows.append({"lambda": name} | sums)
    show(f"Equation 7, which must equal 1, for {EXAMPLE}", rows)

    passes, rows = (b / (law.malthusian + b))[:K0], []
    for lowest in (0, 4):
        stops, tail = 1 - passes[lowest:], passes[lowest:].prod()
        reaches = np.append(1, passes[lowest:-1].cumprod())
        sums = {"to k0 - 1": stops.sum() * tail + tail, "to i - 1": stops @ reaches + tail}
        rows.append({"l": lowest} | sums | {"to i - 1, with n_0": sums["to i - 1"] + law.pmf(0)})
    show("Equation 9: the total probability of its factors, by the end of the inner product", rows)

    laws = [nx_gpa.degree_law(rule(*cell, e)) for cell, e in product(CELLS, WIDE_EPSILONS)]
    laws.sort(key=lambda law: law.xi)
    show(
        "The lightest and the heaviest tail of Figure 2",
        [
            {"rule": law.preference, "xi": f"{law.xi:.4f}", "tail index": law.tail_index}
            for law in (laws[0], laws[-1])
        ],
    )


def many_edges():
    rows = []
    for m in (1, 3, 10):
        counts = nx_gpa.gpa_degrees(1_000_000, EXAMPLE, m, seed=1)
        k = np.arange(counts.degrees[-1])
        gaps = {
            name: np.abs(nx_gpa.degree_law(EXAMPLE, mean).sf(k) - counts.survival(k)).max()
            for name, mean in (("sum = 1", 1), ("sum = m", m))
        }
        rows.append({"m": m} | gaps)
    show("The largest error in the survival of a million grown nodes, by equation", rows)
