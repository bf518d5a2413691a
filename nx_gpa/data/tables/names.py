"""The names that people give to the columns of edge lists and degree tables."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

_NODE = "(node|vertex|user)?(id|name|label)?"
_START = "source|src|from|origin|sender|citing"
_END = "target|tgt|trg|dst|destination|dest|to|receiver|recipient|cited"
_ROLES = {
    "source": f"(node|id)?({_START}|start){_NODE}",
    "target": f"(node|id)?({_END}|end){_NODE}",
    "type": "(edge)?type|direction",
    "time": "(unix|epoch|event|edge)?(time|date|datetime|timestamp|timestep)s?(utc|ms)?|t|ts|when"
    "|year|day|epoch|created(at|utc)?",
    "weight": "weights?|w|rating|label",
    "in": "indeg(rees?)?|kin",
    "out": "outdeg(rees?)?|kout",
    "degree": "(total|node)?deg(rees?)?k?|k|xvalue",
    "count": "(node)?counts?|freq(uency|uencies)?|nk?|(n|num|number|no)(of)?(nodes|vertices)"
    "|number",
}
# After the first two columns, these are times.
_WEAK_NAMES = ("start", "end")
# What pandas and R call an index, also after it has been read back as a column.
UNNAMED = re.compile(r"|Unnamed: \d+|\.\.\.1")
ROW_NUMBER = re.compile(r"(edge|link|row)?(id|index|no|nr|number)|edge|link|row|x")
_PAIRS = re.compile(
    rf"(\w+)1 \1[2]|(\w\w+)a \2b|(\w*)(?:{_START})(\w*) \3(?:{_END})\4"
    r"|(\w+)er \5e[ed]|u v|v w|s t|i j|j k|ego alter|head tail|parent child"
)
_DIRECTED_TYPES = {"directed": True, "undirected": False, "mutual": False}
_PEOPLE = "user|customer|author|actor|person|member|reviewer|editor"
_THINGS = "item|movie|film|product|paper|article|page|book|song|track|artist|group|tag|business"
_TWO_KINDS = re.compile(rf"({_PEOPLE})(id|name)? ({_THINGS})(id|name|title)?")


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


def names_time(name: str) -> bool:
    """Return whether a column or an attribute is named for times."""
    return bool(re.fullmatch(_ROLES["time"], plain(name)))


def name_two_ends(first: str, second: str) -> bool:
    """Return whether names go together, in this order, as gene1 and gene2 or src_ip and dst_ip."""
    return bool(_PAIRS.fullmatch(f"{plain(first)} {plain(second)}"))


def name_two_kinds(first: str, second: str) -> bool:
    """Return whether names are those of a bipartite network's sides, as userId and movieId."""
    pair = plain(first), plain(second)
    return any(_TWO_KINDS.fullmatch(" ".join(each)) for each in (pair, pair[::-1]))


def edge_types(values: Iterable[Any]) -> tuple[bool | None, list[Any]]:
    """Read the values of Gephi's Type column.

    Return True if any means directed, else False if any means undirected; and those that do.
    """
    meanings = {value: _DIRECTED_TYPES.get(plain(value)) for value in values}
    stated = [meaning for meaning in meanings.values() if meaning is not None]
    return max(stated, default=None), [value for value in meanings if meanings[value] is False]
