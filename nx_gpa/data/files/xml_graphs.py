"""The structure of GraphML and GEXF files, which differ only in their names for things."""

from collections.abc import Iterable
from xml.parsers import expat

from nx_gpa.data.files.structure import Structure

# The elements that hold nodes and edges. One of those names anywhere else is some attribute's.
_HOLDERS = ("graph", "nodes", "edges")
_IS_DIRECTED = {
    **dict.fromkeys(("directed", "true", "1"), True),
    **dict.fromkeys(("undirected", "mutual", "false", "0"), False),
}


def read_xml_graph(parts: Iterable[str], own_direction: str) -> Structure:
    """Read the text of a file. An edge gives its direction in the attribute `own_direction`."""
    found, parser = Structure(), expat.ParserCreate("utf-8")
    numbers: dict[str, int] = {}
    # Each element that is open, and the default direction within it.
    within: list[tuple[str, bool]] = [("", False)]
    graphs = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal graphs
        tag, (parent, directed) = tag.rpartition(":")[2], within[-1]
        if tag == "edge" and parent in _HOLDERS:
            found.ends.append(numbers.setdefault(attributes["source"], len(numbers)))
            found.ends.append(numbers.setdefault(attributes["target"], len(numbers)))
            own = attributes.get(own_direction)
            found.directed.append(_IS_DIRECTED.get(own.lower(), directed) if own else directed)
        elif tag == "node" and parent in _HOLDERS:
            numbers.setdefault(attributes["id"], len(numbers))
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
    return found
