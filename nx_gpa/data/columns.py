"""The names that people give to the columns of edge lists and degree tables."""

import re
import unicodedata
from collections.abc import Iterable

_NODE = "(node|vertex|user)?(id|name|label)?"
_ROLES = {
    "source": f"(node|id)?(source|src|from|origin|sender|citing|start){_NODE}",
    "target": "(node|id)?(target|tgt|trg|dst|dest|destination|to|receiver|recipient|cited|end)"
    + _NODE,
    "type": "(edge)?type|direction",
    "in": "indeg(rees?)?|kin",
    "out": "outdeg(rees?)?|kout",
    "degree": "(total|node)?deg(rees?)?k?|k|xvalue",
    "count": "(node)?counts?|freq(uency|uencies)?|nk?|(n|num|number|no)(of)?(nodes|vertices)"
    "|number",
}
# After the first two columns, these are times.
_WEAK_NAMES = ("start", "end")


def plain(word: object) -> str:
    """Reduce a name or keyword to its lower-case letters and digits."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(word)).casefold())


def find_roles(names: Iterable[object]) -> dict[str, int]:
    """Return the position of the first column that is named for each role."""
    roles: dict[str, int] = {}
    for at, name in enumerate(map(plain, names)):
        for role, pattern in _ROLES.items():
            if re.fullmatch(pattern, name) and (at < 2 or name not in _WEAK_NAMES):
                roles.setdefault(role, at)
    return roles


def stated_direction(edge_type: object) -> bool | None:
    """Return whether a value of Gephi's Type column means directed; None if it means neither."""
    return {"directed": True, "undirected": False, "mutual": False}.get(plain(edge_type))


def overall_direction(stated: Iterable[bool | None]) -> bool | None:
    """Return True if any edge is stated to be directed, else False if any is undirected."""
    return max((direction for direction in stated if direction is not None), default=None)
