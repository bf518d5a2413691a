"""What the tables allow us to say, in plain sentences."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from nx_gpa.comparison.models import Entry
from nx_gpa.comparison.scores import Scores
from nx_gpa.model.exponents import LIGHT_GAMMA

TIED_BIC = 2.0
CLEAR_BIC = 6.0
LEAST_P_VALUE = 0.05
LEAST_TAIL_NODES = 50
LEAST_SPAN = 10
LEAST_XI = 1 / (LIGHT_GAMMA - 1)
# The span is measured to the fifth largest degree, so that a few outliers do not make a tail.
_HUBS = 5
_LEAST_BEND = 1.05


def ranking(scores: Scores) -> str:
    """Say which model comes first, which others are as good, and whether it fits."""
    table = scores.ranked
    if table.empty:
        return f"No model could be fitted to {scores.describe()}."
    best, rest = table.index[0], table.iloc[1:]
    tied = _close(table, TIED_BIC).iloc[1:]
    if not table.fits.any():
        return f"On {scores.describe()}, none of these fits; {best} has the best BIC."
    text = f"On {scores.describe()}, {best} comes first"
    if table.fits.iloc[0]:
        text += " and fits."
    else:
        text += f" but does not fit, unlike {_listed(table.index[table.fits])}."
    if tied.any():
        text += f" It cannot be told apart from {_listed(rest.index[tied])}."
    if (spare := _as_likely(rest) & ~tied).any():
        text += f" With more parameters, {_listed(rest.index[spare])} can do as well."
    return text


def scale_free(whole: Scores, tail: Scores) -> tuple[bool | None, str]:
    """Say whether the tail is a power law: True, False, or None if these data do not settle it."""
    doubt = "The degrees cannot be called scale-free: "
    heavy = [model for model, entry in tail.entries.items() if _is_heavy(entry, tail)]
    light = [model for model, entry in tail.entries.items() if _is_light(entry)]
    for scores, where in ((tail, "in the tail"), (whole, f"from degree {whole.lowest:,} up")):
        if winner := _light_winner(scores):
            return False, (
                f"The degrees are not scale-free: {where}, the best model ({winner}) ends up "
                f"steeper than k^-{LIGHT_GAMMA}, and no model that stays shallower than "
                "that comes close."
            )
    nodes, table = tail.nodes, tail.ranked
    if nodes.n_nodes < LEAST_TAIL_NODES:
        return None, f"{doubt}a tail of {nodes.n_nodes} nodes is too small to tell."
    hub = nodes.degrees[np.searchsorted(nodes.counts.cumsum(), nodes.n_nodes - _HUBS, "right")]
    if hub < LEAST_SPAN * tail.lowest:
        return (
            None,
            f"{doubt}but for a few hubs, the tail spans less than a factor of {LEAST_SPAN}.",
        )
    good = [model for model in heavy if table.fits[model] and table.delta_bic[model] <= TIED_BIC]
    if not good:
        return None, f"{doubt}no model with a clear power-law tail both leads and fits there."
    if not light:
        return None, f"{doubt}no model with a lighter tail was compared."
    row = table.loc[good[0]]
    rivals = [model for model in light if table.delta_bic[model] <= row.delta_bic + TIED_BIC]
    leaders = whole.ranked.query("fits and delta_bic <= @TIED_BIC").index
    rivals += [model for model in leaders if _is_light(whole.entries[model])]
    if rivals:
        return None, f"{doubt}{rivals[0]}, which has a lighter tail, does as well as a power law."
    return True, (
        f"The tail can be called scale-free, with gamma = {row.gamma:.2f} "
        f"[{row.gamma_lower:.2f}, {row.gamma_upper:.2f}] by {good[0]}."
    )


def _as_likely(table: pd.DataFrame) -> pd.Series:
    return (table.vuong_p >= LEAST_P_VALUE) | (table.vuong > 0)


def _close(table: pd.DataFrame, bic: float) -> pd.Series:
    """Mark the models near the first in BIC, or as likely by Vuong's test and no larger."""
    no_larger = table.parameters.astype(int) <= table.parameters.iloc[0]
    return (table.delta_bic <= bic) | (_as_likely(table) & no_larger)


def _is_light(entry: Entry) -> bool:
    return not entry.xi[2] >= LEAST_XI


def _is_heavy(entry: Entry, scores: Scores) -> bool:
    threshold = (entry.posterior and entry.posterior.threshold) or 0
    above = scores.nodes.at_least(int(threshold) + 1).n_nodes
    return entry.xi[1] >= LEAST_XI and above >= LEAST_TAIL_NODES


def _light_winner(scores: Scores) -> str | None:
    """Return the first model, if it fits and is well ahead of all whose tail may be heavy."""
    table = scores.ranked
    others = [model for model, entry in scores.entries.items() if not _is_light(entry)]
    # With no xi in the table, no power law was on trial.
    tried = (table.xi_upper > 0).any()
    clear = tried and table.fits.iloc[0] and not _close(table, CLEAR_BIC)[others].any()
    if not clear:
        return None
    # A lognormal, say, can win by flattening into a power law, which is no evidence against one.
    far = float(scores.nodes.degrees[-1]) * np.array([1, 10, 100])
    near, middle, end = np.maximum(scores.entries[table.index[0]].law.logsf(far), -1e9 * far)
    steep = near - middle > np.log(10) / LEAST_XI or middle - end > _LEAST_BEND * (near - middle)
    return table.index[0] if steep else None


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
