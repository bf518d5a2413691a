import re
import shlex
from pathlib import Path

import pytest

from tests.cli.running import run

ROOT = Path(__file__).resolve().parents[2]
LINES = {
    page.name: lines
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.rst"))]
    if (lines := re.findall(r"(?m)^ *\$ nx-gpa ((?:.*\\\n)*.*)", page.read_text(encoding="utf-8")))
}


@pytest.mark.parametrize("page", sorted({"command_line.rst", *LINES}))
def test_every_command_shown_runs(page, empty_folder):
    for line in LINES[page]:
        command, _, target = line.replace("\\\n", " ").partition(" > ")
        words = [
            name
            for word in shlex.split(command, comments=True)
            for name in ([path.name for path in empty_folder.glob(word)] if "*" in word else [word])
        ]
        result = run(shlex.join(words))
        assert not result.stderr
        if target:
            Path(target.split()[0]).write_bytes(result.stdout_bytes)


def test_the_demo_finds_the_truth():
    rows = re.findall(r"(?m)^(\w+) +(\S+) +\S+ +(\S+) to (\S+)$", run("demo").stdout)
    assert [row[0] for row in rows] == ["alpha", "epsilon", "k0", "beta", "xi", "gamma"]
    for name, truth, lower, upper in rows:
        assert float(lower) <= float(truth) <= float(upper) < 1.5 * float(lower), name
