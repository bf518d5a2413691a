import gzip
import json
import subprocess
import sys

import pytest

from nx_gpa import read_degrees
from nx_gpa.data.files import text
from tests.data.reference import DATA, needs_data, table

STAR, IN_STAR, COUNTS = {1: 3, 3: 1}, {0: 3, 3: 1}, {1: 30, 2: 4}
BANNER = "%%MatrixMarket matrix coordinate"
ARCS = "*Arcs\n2 1\n\n3 1\n4 1\n"
BIG_STAR = {1: 30, 30: 1}


def spokes(row):
    return "".join(f"{row.format(number)}\n" for number in range(1, 31))


@needs_data
def test_public_files():
    for name, facts in json.loads((DATA / "formats" / "expected.json").read_text()).items():
        path = DATA / "formats" / name
        counts = read_degrees(path, kind="counts" if name == "CAIDA_KONECT.dat" else None)
        key = "simple_max_in" if counts.directed else "undirected_simple_max_degree"
        expected = facts["nodes"], facts.get("directed"), facts.get(key, facts.get("max_degree"))
        assert (counts.n_nodes, counts.directed, counts.degrees[-1]) == expected, name
        if "directed" in facts:
            simple = read_degrees(path, directed=False)
            assert simple.degrees @ simple.counts == 2 * facts["undirected_simple_edges"], name


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0 1 {}\n0 2 {'weight': 2, 'kind': 'a'}\n0 3 {'weight': 1, 'kind': 'b'}", STAR),
        ("a b {'w': 1, 'x': 2}\na c {'w': 1, 'x': 2}\na d {}", STAR),
        ("0\t1\n0 2 # note\n  0\t 3\t\n", STAR),
        ("0,1\n0,2 # note\n0,3\n", STAR),
        ("My network\n\nwho,whom\n0,1\n0,2\n\n,\n0,3\n", STAR),
        ("Links from source to target\n0 1\n0 2\n0 3\n", STAR),
        ("sep=;\nFrom;To;Weight\na;b;1,5\na;c;2,5\na;d;1,0\n;;\n", STAR),
        ("Ann Lee\tBo Ng\nAnn Lee\tCy\nAnn Lee\tNA\n", STAR),
        ("w\tsource\tlabel\ttarget\n1\t0\t\t1\n1\t0\tx\t2\n1\t0\t\t3\n", STAR),
        ("0\t\t1\n0\t\t2\n0\t\t3\n", STAR),
        ("to be\nfrom to\nto go\n", STAR),
        ("gene1,gene2\na,b\na,c\na,d\n", STAR),
        ("node1,node2\nnode1,node3\nnode1,node4\n", STAR),
        ("who,whom,weight\na,b,1\na,c,2\na,d,1\n", STAR),
        ("u,v,start,end\n0,1,5,6\n0,2,7,8\n0,3,9,10\n", STAR),
        (",a,b\n0,7,1\n1,7,2\n2,7,3\n", STAR),
        ('"from" "to"\n"1" 7 1\n"2" 7 2\n"3" 7 3\n', STAR),
        (",0,1\n0,a,b\n1,a,c\n2,a,d\n", STAR),
        (",Unnamed: 0,x,y\n0,0,7,1\n1,1,7,2\n2,2,7,3\n", STAR),
        ('"","V1","V2"\n"1","a","b"\n"2","a","c"\n"3","a","d"\n', STAR),
        ('"V1" "V2"\n"1" 7 1\n"2" 7 2\n"3" 7 3\n', STAR),
        ("V1,V2\na,b\na,c\na,d\n", STAR),
        ("v1,v2\nv1,v3\nv1,v4\n", STAR),
        (",,a,b\n,,a,c\n,,a,d\n", STAR),
        ("Person,Friend\n" + spokes("hub,n{}"), BIG_STAR),
        ("0,1\n" + spokes("hub,n{}"), BIG_STAR),
        (spokes("a{0},b{0}"), {1: 60}),
        (spokes("{0},99,{0}"), BIG_STAR),
        ("from\tto\n" + spokes("{0}\t99\t{0}"), BIG_STAR),
        ("id,x,y\n" + spokes("{0},99,{0}"), BIG_STAR),
        ("from to\n" + spokes("{0} 0 0.{0}"), BIG_STAR),
        (spokes("{0} 0 15000000{0:02}"), BIG_STAR),
        ('degree,count\n1,"12,000"\n2,1 500\n', {1: 12_000, 2: 1500}),
        ("source,target\n#py,#c\n# note\n#py,C#\n#py,50%\n", STAR),
        ("#py,#c\n#py,#r\n#py,#go\n", STAR),
        ("source,target\nZo\u00eb,a\nZoe\u0308 ,b\n Zo\u00eb,c\n", STAR),
        ("100000 1\n1e+05 2\n100000.0 3\n", STAR),
        ("1000000000000000001 1.0\n1000000000000000002 1\n1000000000000000003 1\n", STAR),
        ("# Directed graph\n# ToNodeId\tFromNodeId\n0\t1\n0\t2\n0\t3\n", IN_STAR),
        ("# directed: false\n1 0\n2 0\n3 0\n", STAR),
        ("Type,Target,Source\nDIRECTED,a,b\n directed,a,c\nDirected,a,d\n", IN_STAR),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", {0: 1, 1: 1, 2: 1}),
        ("1 0\n2 0\n3 1\n4 1\n5 0\n", {1: 4, 3: 2}),
        ("% sym unweighted\n% 3 6 6\n1 0\n2 0\n3 0\n", {0: 2} | STAR),
        ("% asym unweighted\n% 0 2000000000 2000000000\n", {0: 2_000_000_000}),
        ("% bip unweighted\n% 3 2 3\n1 1\n1 2\n1 3\n", {0: 1} | STAR),
        (f"{BANNER} pattern general\n1 3 3\n1 1\n1 2\n1 3\n", STAR),
        (f"{BANNER} real general\n4 4 4\n2 1 .5\n3 1 -1\n4 1 2\n1 2 0.0\n", IN_STAR),
        (f"{BANNER} unsigned-integer general\n4 4 3\n2 1 1\n3 1 1\n4 1 2\n", IN_STAR),
        ("0 1\n0 2\n#\n0 3\n", STAR),
        (f"{BANNER[1:]} real symmetric\n% 4 4 3\n2 1 5\n3 1 5\n4 1 5\n", STAR),
        (f"*Vertices 4\n{ARCS}*Edges\n", IN_STAR),
        ("Degrees\n\nCOUNT;Degree\n30;1\n\n4;2\n", COUNTS),
        ("# degree count\n1 30\n2 4 # note\n", COUNTS),
        ("k,n,share\n1,30,0.88\n2,4,0.12\n", COUNTS),
        ("# degrees of a directed graph\n1\n1\n3\n1\n", STAR),
        ("Id,Label,outdegree,indegree\n1,a,0,3\n2,b,1,0\n3,c,1,0\n4,d,1,0\n", IN_STAR),
    ],
)
def test_ordinary_files_need_no_options(read, content, expected):
    assert table(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no edges or degrees"),
        ("source,target\n", "no edges or degrees"),
        ("1 30\n2 4\n5 1\n", "kind='edges', kind='counts'"),
        ("# degrees of a directed graph\n1 30\n2 4\n5 1\n", "kind='counts'"),
        ("30 1\n4 2\n1 5\n1 9\n", "kind='counts'"),
        ("degree,share\n1,0.9\n2,0.1\n", "line 1 names no column of counts"),
        ("5000\n2500\n1200\n600\n90\n8\n1\n", "histogram"),
        ("degree,count\n1,30\n2,4\n1,5\n", "line 4 .* degree 1 again"),
        ("degree,count\n1,1,200\n2,4\n3,1\n", "line 2 .* more cells"),
        ("degree;count\n1;2.000\n2;4\n", "line 2 .* thousands"),
        ("1\n2\n-3\n", "line 3 .* whole number"),
        ("1\n2\n2.5\n", "line 3 .* whole number"),
        ("NaN\n2\n2\n", "line 1 .* whole number"),
        ("1\n1e12\n1\n", "line 2 .* 10,000,000,000"),
        ("name,degree\na,1\nb,\nc,1\n", "line 3 .* lacks a degree"),
        ("name,degree\na,1\nb,1\nTotal,2\n", "line 4 .* totals"),
        ("name,degree\n-,edges\na,1\nb,1\n", "line 2 "),
        ("#REF!,1\n1,2\n1,3\n", "line 1 .* word"),
        ("from,to\n1,2\n2,3\n3,4\n4,5\nfrom,to\n5,1\n", "line 6 .* word"),
        ("source,target\nLee, Ann,Bo\na,b\nb,c\n", "line 2 .* more cells"),
        ('source,target,note\na,b,"two\nlines"\nc,,x\n', "line 4 .* lacks"),
        ('source,target\n"a,b\nc",d\n', "line 2 .* quote"),
        ("source,target\n1.23457E+17,1\n", "line 2 .* rounded"),
        ("Ann Bo\nAnn Cy Lee\nBo Di\n", "line 2 .* unquoted spaces"),
        ("0 1 2 3 4 5\n1 2\n2 3\n", "adjacency list"),
        ("0,1,1,0,1\n" * 5, "matrix"),
        ("0 1 2 3\n1 2\n2\n3\n4\n", "adjacency list"),
        ("".join(f"n{i}\tpp\tn{i // 2}\n" for i in range(30)), "source=0 and target=2"),
        ("".join(f"e {i} {i // 2}\n" for i in range(30)), "source=1 and target=2"),
        ("(0, 1)\n(0, 2)\n", "line 1 is in brackets"),
        ('"","x"\n"Ann",3\n"Bo",1\n"Cy",1\n', "kind='degrees'"),
        ('"","Var1","Freq"\n"1","1",30\n"2","2",4\n', "neither edges nor degrees"),
        ("Id,Label\n1,a\n2,b\n", "neither edges nor degrees"),
        ("Target,Type,Weight\na,Directed,1\nb,Directed,1\n", "both ends"),
        (f"{BANNER} pattern general\n4 4 3\n2 1\n", "3 edges, but lists 2 and 1"),
        (f"{BANNER} pattern general\n{10**12} {10**12} 1\n2 1\n", "line 2 declares"),
        ("%%MatrixMarket matrix array real general\n1 1\n1\n", "dense"),
        (f"{BANNER} pattern general\n4 4 2\n2 1\n5 1\n", "line 4 .* outside a matrix of 4 by 4"),
        ("graph [\n node [ id 1 \n", "not valid GML"),
        ("<gexf><graph>", "not valid GEXF"),
        ("<!DOCTYPE html>\n<html lang=en>", "web page"),
        ("1 2\n".encode("utf-16"), "pass its encoding"),
    ],
)
def test_unclear_or_wrong_files_get_one_line(read, content, message):
    with pytest.raises(ValueError, match=message) as caught:
        read(content)
    assert "\n" not in str(caught.value)


def test_options_override_the_file(read):
    both_ways = "% asym\n1 2\n2 1\n2 3\n3 2\n"
    assert read(both_ways).directed is False
    assert read(both_ways, directed=True).degree == "in"
    assert "nearly all even" in repr(read(both_ways, directed=True, degree="total"))
    assert table(read("% sym\n1 0\n2 0\n3 0\n", directed=True)) == IN_STAR
    assert table(read("% bip\n1 1\n1 2\n1 3\n", degree="out")) == {3: 1}
    assert table(read("% bip\n1 1\n1 2\n1 3\n", degree="in")) == {1: 3}
    assert table(read("1 2\n1 3\n1 x\n", kind="edges")) == STAR
    assert table(read("a 1\nb 3\nc 1\nd 1\n", kind="degrees")) == STAR
    assert table(read(",Var1,Freq\n1,1,30\n2,2,4\n", kind="counts")) == COUNTS
    assert table(read(",count,share\n1,30,0.9\n2,4,0.1\n", kind="counts")) == COUNTS
    assert read("Ann,Bo\n" + spokes("hub,n{}"), kind="edges").n_nodes == 33
    assert table(read("1 0\n2 0\n3 0\n", name="star.edges")) == STAR
    with pytest.raises(ValueError, match="no in-degree"):
        read("% sym\n1 2\n", degree="in")


def test_notes_say_what_was_read_and_left_out(read):
    assert read("% asym\n% 4 3 3\n1 2\n1 2\n1 2\n2 2\n").notes == (
        "read 4 edges from columns 1 and 2",
        "counted 1 declared node with no edges",
        "left out 1 self-loop",
        "left out 2 repeated edges",
    )
    assert "took 'Ann,Bo' for a header" in repr(read("Ann,Bo\n" + spokes("hub,n{}")))
    cut_short = read("% asym\n% 40 30 30\n1 2\n")
    assert cut_short.n_nodes == 2
    assert "check that it is whole" in cut_short.notes[-1]


def test_a_quoted_cell_may_span_blocks(read, monkeypatch):
    monkeypatch.setattr(text, "FIRST_BLOCK", 30)
    monkeypatch.setattr(text, "BLOCK", 1)
    note = '"' + "x,y\n" * 20_000 + '"'
    assert table(read(f"source,target,note\na,b,\na,c,{note}\na,d,\n")) == STAR


def test_missing_and_damaged_files(read, tmp_path):
    with pytest.raises(FileNotFoundError):
        read_degrees(tmp_path / "absent.txt")
    for content in gzip.compress(b"1 2\n" * 99)[:-9], b"1 2\n":
        with pytest.raises(ValueError, match="damaged"):
            read(content, name="data.gz")


CAPPED = """
import resource, sys
from nx_gpa import read_degrees
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 2**29,) * 2)
for path in sys.argv[1:]:
    try:
        print(read_degrees(path).n_nodes)
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_limits_hold_under_a_memory_cap(tmp_path):
    cases = {
        "line.gz": (gzip.compress(b"1" * 2**20) * 2000, "line 1 is longer than"),
        "degree": (b"1\n1000000000000\n", "line 2 "),
        "pajek": (b"*Vertices 2000000000\n", "not valid Pajek (line 1 declares"),
        "large degree": (b"1\n10000000000\n", "2"),
        "large ids": (b"1 1000000000000000000\n1 2000000000\n", "3"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    output = subprocess.check_output(
        [sys.executable, "-c", CAPPED, *cases], cwd=tmp_path, text=True
    )
    for line, (name, (_, start)) in zip(output.splitlines(), cases.items(), strict=True):
        assert line.removeprefix(f"{name}: ").startswith(start)
