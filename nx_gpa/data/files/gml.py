"""The structure of GML files."""

import html
import re
from collections.abc import Iterator

from nx_gpa.data.cells import shown
from nx_gpa.data.files.structure import IsTime, Structure
from nx_gpa.data.numbered import SIDE_ATTRIBUTES

_COMMENTS = r"(?:\s|#.*)*+"
# A key with its value or with the bracket that opens its list; else one stray character.
_ITEM = re.compile(rf'{_COMMENTS}(?:([^\s\[\]"]++){_COMMENTS}(\[|"[^"]*"|[^\s\[\]"]+)|(\S)|\Z)')
_TRUE = ("1", "true")

_List = dict[str, str]


def read_gml(text: str, is_time: IsTime | None) -> Structure:
    """Read the text of a file. Ids are compared as text, so none is rounded."""
    found, graphs = Structure(), []
    numbers: dict[str, int] = {}
    ends: list[str] = []
    own_directions: list[str | None] = []
    for name, values in _lists(text):
        if name == "graph.edge":
            ends += values.get("source", ""), values.get("target", "")
            if is_time and (key := next(filter(is_time, values), None)):
                found.times[len(own_directions)] = values[key]
            own_directions.append(values.get("directed"))
        elif name == "graph.node":
            if "id" in values and numbers.setdefault(values["id"], found.n_nodes) < found.n_nodes:
                raise ValueError(f"two nodes have the id {shown(values['id'])}")
            found.labels[found.n_nodes] = html.unescape(values.get("label", values.get("name", "")))
            found.sides[found.n_nodes] = next(filter(None, map(values.get, SIDE_ATTRIBUTES)), "")
            found.n_nodes += 1
        elif name == "graph":
            graphs.append(values)
    if len(graphs) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs, not one")
    if len(set(found.labels.values()) - {""}) < found.n_nodes:
        found.labels = {number: node for node, number in numbers.items()}
    default = graphs[0].get("directed", "0")
    found.by_default = default.lower() in _TRUE
    found.directed.extend((own or default).lower() in _TRUE for own in own_directions)
    try:
        found.ends.extend(map(numbers.__getitem__, ends))
    except KeyError as node:
        raise ValueError(f"an edge ends at {shown(node.args[0])}, which is no node's id") from None
    return found


def _lists(text: str) -> Iterator[tuple[str, _List]]:
    """Yield each list as it closes: its path, such as graph.node, and its plain values."""
    outer: list[tuple[str, _List]] = []
    path = ""
    values: _List = {}
    for item in _ITEM.finditer(text):
        key, value, stray = item.groups()
        if value == "[":
            outer.append((path, values))
            # The path of a list within a node or edge is of no use, and could grow without end.
            path, values = f"{path}.{key}" if len(outer) == 2 else key * (len(outer) == 1), {}
        elif key:
            values[key] = value.strip('"')
        elif stray == "]" and outer:
            yield path, values
            path, values = outer.pop()
        elif stray:
            line = text.count("\n", 0, item.end()) + 1
            raise ValueError(f"line {line} has a stray {shown(stray)}")
    if outer:
        raise ValueError("a bracket is never closed")
