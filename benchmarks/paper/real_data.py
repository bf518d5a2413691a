"""Figures 7 to 10, with the settings that give the published ones and with those of the text."""

from functools import cache

import numpy as np
from scipy import stats
from timing import show

import nx_gpa
from paper.grid import PARAMETERS, covers, label_once, panels, shorten_legends, spell

STARTS_HIGHER = ("dimacs10-astro-ph", "facebook-wosn-wall")


def figures(networks, medians):
    fit_mixture = cache(
        lambda name, kept: nx_gpa.fit_zipf_igp(networks[name].at_least(kept), seed=1)
    )
    for case, published in (("as published", True), ("as written", False)):
        fits = {name: fit_network(name, counts, published) for name, counts in networks.items()}
        mixtures = {name: fit_mixture(name, fit.degrees.degrees[0]) for name, fit in fits.items()}
        estimates(case, fits)
        if published and medians is not None:
            agreement(fits, medians)
        suffix = case.replace(" ", "_")
        yield f"07_{suffix}", survivals(case, fits, mixtures)
        yield f"08_{suffix}", posteriors(case, fits)
        yield f"09_{suffix}", shapes(case, fits, mixtures)
        yield f"10_{suffix}", preferences(case, fits)


def fit_network(name, counts, published):
    kept = 5 if published and name in STARTS_HIGHER else 4
    min_degree, scale, least_k0 = (kept - 1, 1, kept + 3) if published else (kept, 100, kept + 2)
    prior, k0 = stats.expon(scale=scale), stats.randint(least_k0, counts.degrees[-1] + 1)
    return nx_gpa.fit_preference(
        counts.at_least(kept),
        family="power-linear",
        offset=0,
        min_degree=min_degree,
        tree=True,
        priors=nx_gpa.Priors(alpha=prior, epsilon=prior, beta=prior, k0=k0),
        seed=1,
    )


def estimates(case, fits):
    rows = [
        {"network": name, "alpha": spell(fit, "alpha")}
        | {p: fit.interval(p)[0] for p in ("epsilon", "k0", "beta", "xi")}
        | {"KS": fit.check().ks, "fits": fit.check().fits, "converged": fit.converged}
        for name, fit in fits.items()
    ]
    table = show(f"Real networks, {case}: medians [95% intervals]", rows)
    alphas = np.array([fit.interval("alpha")[0] for fit in fits.values()])
    print(
        f"Of {len(fits)}, alpha is below 0.05 in {(alphas < 0.05).sum()} and above 0.6 in "
        f"{(alphas > 0.6).sum()}; the model fits {table['fits'].sum()}; "
        f"the median KS distance is {table['KS'].median():.3f}"
    )


def agreement(fits, medians):
    rows = [
        {"network": name} | {p: covers(fit, p, medians.loc[name, p]) for p in PARAMETERS}
        for name, fit in fits.items()
        if name in medians.index
    ]
    table = show("Is the published median within our 95% interval?", rows)
    print(f"All four are for {table[list(PARAMETERS)].all(axis=1).sum()} of {len(rows)} networks")


def survivals(case, fits, mixtures):
    figure, axes = panels(f"Figure 7, {case}: fitted survival", len(fits))
    for ax, name in zip(axes, fits, strict=True):
        nx_gpa.plot_survival(fits[name], ax, label="GPA")
        nx_gpa.plot_survival(mixtures[name], ax, label="Zipf-IGP").set_title(name)
    shorten_legends(figure)
    label_once(figure, "degree", "share of the kept nodes with this degree or more")
    return figure


def posteriors(case, fits):
    figure, axes = panels(f"Figure 8, {case}: posteriors", 4 * len(fits), size=(3, 1.4))
    for row, (name, fit) in zip(axes.reshape(-1, 4), fits.items(), strict=True):
        nx_gpa.plot_posteriors(fit, row, names=PARAMETERS)
        row[0].set_ylabel(name, rotation=0, ha="right")
    return figure


def shapes(case, fits, mixtures):
    title = rf"Figure 9, {case}: medians and 95% intervals of $\xi$"
    figure, axes = panels(title, 2, 2, (4.5, 4), sharey=True)
    for ax, (model, results) in zip(axes, {"GPA": fits, "Zipf-IGP": mixtures}.items(), strict=True):
        median, lower, upper = np.transpose([fit.interval("xi") for fit in results.values()])
        ax.errorbar(median, list(results), xerr=[median - lower, upper - median], fmt="o")
        ax.set(title=model, xlabel=r"$\xi$")
        ax.grid(color="0.9")
    axes[0].invert_yaxis()
    return figure


def preferences(case, fits):
    figure, axes = panels(f"Figure 10, {case}: the preference function", len(fits))
    for ax, (name, fit) in zip(axes, fits.items(), strict=True):
        nx_gpa.plot_preference(fit, ax, label="GPA").set_title(name)
    shorten_legends(figure)
    label_once(figure, "$k$", r"$b(k)\,/\,\lambda$")
    return figure
