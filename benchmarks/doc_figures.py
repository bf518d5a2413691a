"""Draw the images in docs/images, from generated graphs alone.

python benchmarks/doc_figures.py
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image
from scipy import stats

import nx_gpa
from nx_gpa.plotting import curves, style

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
TRUTH = nx_gpa.PowerLinear(alpha=0.5, epsilon=1.0, k0=20, beta=0.5)
RULES = {
    "linear": nx_gpa.Linear(epsilon=1),
    "square root, then linear": TRUTH,
    "square root": nx_gpa.Power(alpha=0.5, epsilon=1),
    "uniform": nx_gpa.Uniform(),
}
M = 3


def two_panels():
    figure = style.new_figure(9, 3.7)
    return figure, [style.panel(ax) for ax in figure.subplots(1, 2)]


def learnt_back(fit):
    figure, (degrees, rule) = two_panels()
    nx_gpa.plot_survival(fit, degrees).set_title("One snapshot of 100,000 nodes")
    nx_gpa.plot_preference(fit, rule).set_title("The rule, learnt from the degrees alone")
    k = curves.curve_degrees(0, fit.degrees.degrees[-1])
    curves.draw_band(rule, k, TRUTH(k) / nx_gpa.degree_law(TRUTH, M).malthusian, "true rule")
    style.legend(rule)
    return figure


def rules_and_laws():
    figure, (rules, laws) = two_panels()
    k = np.arange(2001.0)
    for name, b in RULES.items():
        law = nx_gpa.degree_law(b, M)
        tail = f"tail index {law.tail_index:.2f}" if law.xi else "light tail"
        rules.plot(k[:41], b(k[:41]), label=name, **style.next_line(rules))
        curves.draw_band(laws, k, law.sf(k - 1), tail)
    rules.set(xlabel="edges received, $k$", ylabel="preference $b(k)$", title="Rules")
    laws.set(xlabel="edges received, $k$", ylabel=r"$P(K \geq k)$", ylim=(1e-6, 2))
    laws.set_title(f"Their limit laws, with m = {M}")
    style.legend(rules)
    style.legend(laws)
    return figure


def fan_chart():
    b = nx_gpa.Power(alpha=0.7, epsilon=1)
    graph = nx_gpa.gpa_graph(3000, b, 4, 1, age=lambda age: age**-0.5, fitness=stats.gamma(2))
    fit = nx_gpa.fit_history(graph, births="order", seed=1)
    return fit.forecast(edges=graph.number_of_edges(), seed=1).plot()


def save(name, figure):
    figure.savefig(IMAGES / name, dpi=130)
    plt.close(figure)
    # A palette makes the file a third of the size.
    Image.open(IMAGES / name).convert("RGB").quantize(256).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    fit = nx_gpa.fit_preference(nx_gpa.gpa_graph(100_000, TRUTH, m=M, seed=1), seed=1)
    save("readme.png", learnt_back(fit))
    save("fit.png", fit.plot())
    save("rules.png", rules_and_laws())
    save("forecast.png", fan_chart())
