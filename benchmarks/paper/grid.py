"""The paper's grid of parameters, and panels to lay results out on."""

from itertools import product

import matplotlib.pyplot as plt

import nx_gpa

ALPHAS, BETAS, EPSILONS, K0 = (0.5, 1, 1.5), (0.1, 0.5, 1, 1.5), (0.1, 0.5, 1), 20
CELLS = list(product(ALPHAS, BETAS))
PARAMETERS = ("alpha", "epsilon", "k0", "beta")


def rule(alpha, beta, epsilon):
    return nx_gpa.PowerLinear(alpha=alpha, epsilon=epsilon, k0=K0, beta=beta)


def panels(title, count, columns=4, size=(3.3, 2.8), **sharing):
    """Return a figure and a flat array of this many axes."""
    rows = -(-count // columns)
    inches = size[0] * columns, size[1] * rows + 0.5
    figure, axes = plt.subplots(
        rows, columns, figsize=inches, layout="constrained", squeeze=False, **sharing
    )
    figure.suptitle(title)
    for spare in axes.flat[count:]:
        spare.remove()
    return figure, axes.ravel()[:count]


def cell_title(alpha, beta):
    return rf"$\alpha$ = {alpha}, $\beta$ = {beta}"


def label_once(figure, x, y):
    """Replace each panel's axis labels by one pair for the figure."""
    plt.setp(figure.axes, xlabel="", ylabel="")
    figure.supxlabel(x)
    figure.supylabel(y)


def shorten_legends(figure):
    """Leave only the fits in each panel's legend, and explain the rest once."""
    shared = {}
    for ax in figure.axes:
        entries = {label: key for key, label in zip(*ax.get_legend_handles_labels(), strict=True)}
        fits = [key for key in entries.values() if key.get_gid() == "fit"]
        shared |= {label: key for label, key in entries.items() if key not in fits}
        ax.legend(handles=fits, frameon=False, fontsize="x-small")
    figure.legend(handles=shared.values(), loc="outside upper right", ncols=3, frameon=False)


def spell(fit, name):
    return "{:.3g} [{:.3g}, {:.3g}]".format(*fit.interval(name))


def covers(fit, name, value):
    _, lower, upper = fit.interval(name)
    return lower <= value <= upper
