"""The package as a whole: its names, its layers and what importing it costs."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import nx_gpa

ROOT = Path(__file__).resolve().parents[1]
STAGES = [
    "support",
    "model",
    "data",
    "generate",
    "inference",
    "plotting",
    "saving",
    "snapshot",
    "history",
    "replica",
    "loading",
    "comparison",
    "workers",
    "batch",
    "cli",
    "__main__",
]


def imports():
    """Return the modules of ours that each module imports, at any depth of its code."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "nx_gpa").rglob("*.py")
    }
    found = {}
    for module, path in paths.items():
        nodes = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
        named = ((f"{node.module}.{a.name}", node.module) for node in nodes for a in node.names)
        found[module] = {full if full in paths else home for full, home in named} & set(paths)
    return {module: others - {"nx_gpa"} for module, others in found.items() if module != "nx_gpa"}


def test_imports_run_one_way():
    graph = imports()
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)
    for module, others in graph.items():
        for other in others:
            assert STAGES.index(other.split(".")[1]) <= STAGES.index(module.split(".")[1]), module


def test_every_public_name_is_typed_and_documented():
    typed = re.findall(r"import (\w+) as", (ROOT / "nx_gpa/__init__.pyi").read_text())
    listed = re.findall(r"(?m)^   (\w+)$", (ROOT / "docs/api.rst").read_text())
    assert sorted(typed) == sorted(listed) == nx_gpa.__all__
    assert all(getattr(nx_gpa, name).__doc__ for name in nx_gpa.__all__)


def test_importing_loads_nothing_slow():
    script = "import sys, nx_gpa; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "nx_gpa" in loaded
    assert not {"numpy", "numba", "scipy", "pandas", "networkx", "matplotlib"} & set(loaded)
