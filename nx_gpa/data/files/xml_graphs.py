"""The structure of GraphML and GEXF files, which differ only in their names for things."""

from collections.abc import Iterable
from xml.parsers import expat

from nx_gpa.data.files.structure import IsTime, Structure
from nx_gpa.data.numbered import SIDE_ATTRIBUTES

# The elements that hold nodes and edges. One of those names anywhere else is some attribute's.
_HOLDERS = ("graph", "nodes", "edges")
_IS_DIRECTED = {
    **dict.fromkeys(("directed", "true", "1"), True),
    **dict.fromkeys(("undirected", "mutual", "false", "0"), False),
}


def read_xml_graph(parts: Iterable[str], is_time: IsTime | None, own_direction: str) -> Structure:
    """Read the text of a file. An edge gives its direction in the attribute `own_direction`."""
    found, parser = Structure(), expat.ParserCreate("utf-8")
    numbers: dict[str, int] = {}
    # Each element that is open, and the default direction within it.
    within: list[tuple[str, bool]] = [("", False)]
    graphs, node = 0, 0
    # Where the values go of each attribute that matters, by its key and what it is for.
    stores: dict[tuple[str, str], dict[int, str]] = {}
    owner = ""

    def declare(attributes: dict[str, str]) -> None:
        name = attributes.get("attr.name") or attributes.get("title", "")
        for kind in {"all": ("node", "edge")}.get(
            of := attributes.get("for", owner or "all"), (of,)
        ):
            if kind == "node" and name in SIDE_ATTRIBUTES:
                stores[attributes.get("id", ""), kind] = found.sides
            elif kind == "node" and name == "name" and is_time is not None:
                stores[attributes.get("id", ""), kind] = found.labels
            elif kind == "edge" and is_time and is_time(name):
                stores[attributes.get("id", ""), kind] = found.times

    def keep_value(attributes: dict[str, str]) -> None:
        store = stores.get((attributes.get("key") or attributes.get("for", ""), owner))
        if store is not None:
            at = node if owner == "node" else len(found.directed) - 1
            store[at] = attributes.get("value", "")

            def add_text(text: str) -> None:
                if within[-1][0] == "data":
                    store[at] += text

            parser.CharacterDataHandler = add_text

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal graphs, node, owner
        tag, (parent, directed) = tag.rpartition(":")[2], within[-1]
        if stores:
            parser.CharacterDataHandler = None
        if tag in ("data", "attvalue"):
            if stores and parent in ("node", "edge", "attvalues"):
                keep_value(attributes)
        elif tag == "edge" and parent in _HOLDERS:
            owner = tag
            if is_time and "start" in attributes and is_time("start"):
                found.times[len(found.directed)] = attributes["start"]
            found.ends.append(numbers.setdefault(attributes["source"], len(numbers)))
            found.ends.append(numbers.setdefault(attributes["target"], len(numbers)))
            own = attributes.get(own_direction)
            found.directed.append(_IS_DIRECTED.get(own.lower(), directed) if own else directed)
        elif tag == "node" and parent in _HOLDERS:
            owner, node = tag, numbers.setdefault(attributes["id"], len(numbers))
        elif tag == "attributes":
            owner = attributes.get("class", "")
        elif tag in ("key", "attribute"):
            declare(attributes)
        elif tag == "graph":
            default = attributes.get("edgedefault") or attributes.get("defaultedgetype", "")
            directed = _IS_DIRECTED.get(default.lower(), directed)
            if parent in ("graphml", "gexf"):
                graphs, found.by_default = graphs + 1, directed
        elif tag == "hyperedge":
            raise ValueError(f"line {parser.CurrentLineNumber} has a hyperedge")
        within.append(("data" if parent == "data" else tag, directed))

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: within.pop()
    try:
        for index, part in enumerate(parts):
            parser.Parse(part if index else part.lstrip())
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    except KeyError as name:
        raise ValueError(f"line {parser.CurrentLineNumber} lacks the attribute {name}") from None
    if graphs != 1:
        raise ValueError(f"it holds {graphs} graphs, not one")
    found.n_nodes = len(numbers)
    # igraph numbers its nodes n0, n1 and so on, and keeps their names in an attribute.
    if next(iter(numbers), "") != "n0" or len(set(found.labels.values())) < len(numbers):
        found.labels = dict(enumerate(numbers))
    return found
