"""GraphML, GEXF, GML and Pajek as other programs write them, and archives."""

import gzip
import io
import tarfile
import zipfile

import pytest

from tests.data.reference import table

STAR, IN_STAR = {1: 3, 3: 1}, {0: 3, 3: 1}
NODES = "".join(f'<node id="{name}"/>' for name in "habc")
VERTICES = '*Vertices 4\n1 "the hub" 0.1 0.2 [1-9]\n2 a\n3 b\n4 c\n'
ARCS = "*Arcs\n2 1\n3 1\n4 1\n"


def edges(extra=""):
    return "".join(f'<edge source="{name}" target="h" {extra}/>' for name in "abc")


def graphml(body, default="undirected"):
    return f'<graphml><graph edgedefault="{default}">{body}</graph></graphml>'


def gexf(extra, default=""):
    parts = f"<nodes>{NODES}</nodes><edges>{edges(extra)}</edges>"
    return f'\n<?xml version="1.0"?><gexf xmlns="urn:any"><graph {default}>{parts}</graph></gexf>'


def gml(ids, graph="", edge=""):
    nodes = "".join(f"node [ id {each} ]\n" for each in ids)
    links = "".join(f"edge [ source {each} target {ids[0]} {edge} ]\n" for each in ids[1:])
    return f"graph [\n{nodes}{links}{graph} ]"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (graphml(NODES + edges('directed="true"')), IN_STAR),
        (graphml(NODES + edges('directed="false"'), "directed"), STAR),
        (graphml(edges() + NODES + '<node id="alone"/>'), {0: 1} | STAR),
        (graphml(f'<data key="x"><graph><node id="no"/></graph></data>{edges()}'), STAR),
        (graphml(f'<node id="h"><graph>{edges()}</graph></node>', "directed"), IN_STAR),
        (graphml(edges() + '<edge source="a" target="b" directed="true"/>'), {1: 2, 2: 1, 3: 1}),
        (gexf('type="directed"'), IN_STAR),
        (gexf('type="mutual" weight="heavy"', 'defaultedgetype="directed"'), STAR),
        (gml([10**18 + each for each in range(4)], "directed 1"), IN_STAR),
        (gml(['"a b"', '"c]"', '"#d"', "e"], edge="directed 1 # so\n"), IN_STAR),
        (gml([1, 2, 3, 4], edge='weight NAN note "x\ny" data [ source 4 node [ id 9 ] ]'), STAR),
        (VERTICES + "*Arcs\n2 1 1 [2-5]\n# later\n\n3 1\n4 1\n*Edges\n% none\n", IN_STAR),
        (VERTICES + '*Arcs :1 "likes"\n*arcs\n1: 2 1\n2: b "the hub"\n1: 4 1\n', IN_STAR),
        (VERTICES + "*Edgeslist\n1 2 3 -4\n2\n", STAR),
        (VERTICES + "*Matrix\n0 0 0 0\n1 0 0 0\n2.5 0 0 0\n1 0\n0 0\n", IN_STAR),
        (VERTICES + ARCS + "*Edges\n2 3\n", {0: 1, 1: 2, 3: 1}),
        ("*Partition p\n*Vertices 2\n1\n2\n*Network n\n" + VERTICES + ARCS, IN_STAR),
        (VERTICES + ARCS + "*Vector v\n*Vertices 4\n0.5\n1\n1\n1\n", IN_STAR),
    ],
)
def test_only_the_structure_matters(read, content, expected):
    assert table(read(content)) == expected


@pytest.mark.parametrize("links", ["*Edges\n1 2\n3 1\n1 4\n", "*Matrix\n1 1 1\n"])
def test_either_side_of_a_two_mode_network(read, links):
    content = "*Vertices 4 1\n" + links
    assert table(read(content)) == STAR
    assert "both sides are pooled" in repr(read(content))
    assert table(read(content, degree="out")) == {3: 1}
    assert table(read(content, degree="in")) == {1: 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (graphml("</graph><graph>"), "2 graphs"),
        (graphml("\n<hyperedge/>"), "line 2 has a hyperedge"),
        (graphml('<edge source="a"/>'), "lacks the attribute 'target'"),
        (graphml(edges())[:-12], "not valid GraphML"),
        (gml([1, 2, 2]), "two nodes have the id '2'"),
        (gml([1, 2], "edge [ source 1 target 7 ]"), "'7', which is no node's id"),
        (gml([1, 2], 'label "open'), "line 5 has a stray"),
        (VERTICES + ARCS + "5 1\n", "line 10 has '5' for a vertex from 1 to 4"),
        (VERTICES + ARCS + "and more\n", "line 10 has 'and'"),
        (VERTICES + ARCS + "2\n", "line 10 lacks a vertex"),
        (VERTICES + "*Events\nTI 1\n", "line 6 opens a section .events"),
        (VERTICES + "*Matrix\n0 1\n", "not 4 by 4"),
        (2 * ("*Network n\n" + VERTICES + ARCS), "2 networks"),
        ("nodedef>name VARCHAR\na\nedgedef>node1,node2\na,a\n", "is GDF"),
        ("1 Ann\n2 Bo\n#\n1 2\n", "is TGF"),
        ("# 0\n1\n2\n# 1\n2\n# 2\n3\n", "is LGL"),
        ("DL N=3 format=edgelist1\ndata:\n1 2\n", "is UCINET DL"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:bz2") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(("pack", "name"), [(zipped, "net.ZIP"), (tarred, "net.tar.bz2")])
def test_the_one_network_in_an_archive(read, pack, name):
    star = b"0 1\n0 2\n0 3\n"
    extras = dict.fromkeys(["n/README.n", "n/meta.n", "__MACOSX/._a", "readme.html"], b"1 2\n")
    counts = read(pack({"n/out.n": star, "n/n.node_labels": b"1\n"} | extras), name)
    assert (table(counts), counts.notes[0]) == (STAR, "took out.n from the archive")
    assert table(read(pack({"citations.txt.gz": gzip.compress(star)} | extras), name)) == STAR
    with pytest.raises(ValueError, match=r"2 files .*a\.csv, b\.csv"):
        read(pack({"a.csv": star, "b.csv": star} | extras), name)
    with pytest.raises(ValueError, match="holds no files"):
        read(pack(extras), name)
    with pytest.raises(ValueError, match="damaged") as caught:
        read(pack({"out.n": star})[:40], name)
    assert "\n" not in str(caught.value)
