"""What a table of scores shows, in plain sentences."""

import pandas as pd

from nx_gpa.comparison.scores import Scores
from nx_gpa.support.report import listed

TIED_BIC = 2.0
LEAST_P_VALUE = 0.05


def ranking(scores: Scores) -> str:
    """Say which model comes first, which others are as good, and whether it fits."""
    table = scores.ranked
    if table.empty:
        return f"No model could be fitted to {scores.describe()}."
    best, rest = table.index[0], table.iloc[1:]
    tied = _close(table).iloc[1:]
    if not table.fits.any():
        return f"On {scores.describe()}, none of these fits; {best} has the best BIC."
    text = f"On {scores.describe()}, {best} comes first"
    if table.fits.iloc[0]:
        text += " and fits."
    else:
        text += f" but does not fit, unlike {listed(table.index[table.fits])}."
    if tied.any():
        text += f" It cannot be told apart from {listed(rest.index[tied])}."
    if (spare := _as_likely(rest) & ~tied).any():
        text += f" With more parameters, {listed(rest.index[spare])} can do as well."
    return text


def _as_likely(table: pd.DataFrame) -> pd.Series:
    return (table.vuong_p >= LEAST_P_VALUE) | (table.vuong > 0)


def _close(table: pd.DataFrame) -> pd.Series:
    """Mark the models near the first in BIC, or as likely by Vuong's test and no larger."""
    no_larger = table.parameters.astype(int) <= table.parameters.iloc[0]
    return (table.delta_bic <= TIED_BIC) | (_as_likely(table) & no_larger)
