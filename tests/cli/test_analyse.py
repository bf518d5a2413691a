import csv
import io
import json
import os
import shutil

import matplotlib
import numpy as np
import pytest

import nx_gpa
from nx_gpa.cli import main
from nx_gpa.comparison.models import MODELS
from nx_gpa.inference.diagnostics import Diagnostics
from nx_gpa.snapshot.options import FAMILY_CHOICES
from tests.cli.running import QUICK, run, run_json

pytestmark = pytest.mark.usefixtures("folder")


def test_fit_prints_and_saves_the_answer_of_the_library():
    result = run(f"fit g.txt {QUICK} --save fit.npz --progress")
    options = {"family": "linear", "min_degree": 0, "finite_size": False, "draws": 400, "seed": 1}
    expected = nx_gpa.fit_preference("g.txt", **options)
    assert result.stdout == f"{expected!r}\n  seed     1\n"
    assert "Fitting" in result.stderr
    assert nx_gpa.load_fit("fit.npz").estimate == expected.estimate


def test_options_reach_the_reader_and_the_fit():
    run(f"fit g.txt {QUICK} --undirected --offset 1 --min-degree 3 --tree --save fit.npz")
    fit = nx_gpa.load_fit("fit.npz")
    assert (fit.degrees.directed, fit.offset, fit.min_degree) == (False, 1, 3)
    assert fit.settings["tree"]


def test_json_is_strict_where_gamma_is_infinite():
    row = run_json(f"fit g.txt {QUICK} --family uniform")
    assert (row["name"], row["nodes"], row["directed"], row["seed"]) == ("g.txt", 1000, True, 1)
    assert (row["xi"], row["gamma"], row["k0"]) == (0, None, None)


def test_a_smooth_fit_has_a_tail_and_no_formula():
    row = run_json("fit g.txt --family smooth --seed 1 --save fit.npz --plot fit.png")
    assert (row["family"], row["formula"], row["alpha"]) == ("smooth", None, None)
    assert row["xi"] == nx_gpa.load_fit("fit.npz").interval("xi")[0]


def test_a_gamma_below_2_is_found_by_default(folder):
    np.savetxt(folder / "zipf.txt", np.random.default_rng(1).zipf(1.8, 20_000), "%d")
    row = run_json("fit zipf.txt --seed 1")
    assert row["gamma"] == pytest.approx(1.8, abs=0.025)  # Four standard errors.


def test_several_files_give_rows_and_a_failure_sets_the_status(folder):
    (folder / "t.txt").write_text("1 30\n2 4\n5 1\n")
    result = run(f"fit g.txt t.txt {QUICK}", 1)
    assert "1 of 2 networks fitted" in result.stdout and "pass --kind edges" in result.stdout
    assert result.stderr == "Error: 1 of 2 files gave no result\n"
    good, bad = run_json(f"fit g.txt t.txt {QUICK}", 1)
    assert good == run_json(f"fit g.txt {QUICK}")
    assert bad["nodes"] is None and "--kind counts" in bad["error"]


def test_names_stay_text_in_csv():
    names = ["=1+1", "+a", "-a", "@a", 'a,"b']
    shutil.copy("g.txt", names[0])
    result = run(f"fit {QUICK} --csv -j 1 -- " + " ".join(f"'{name}'" for name in names), 1)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["name"] for row in rows] == ["'=1+1", "'+a", "'-a", "'@a", 'a,"b']
    assert [row["nodes"] for row in rows] == ["1000", "", "", "", ""]


def test_a_name_that_is_not_utf8_costs_no_results():
    rows = run_json("fit g.txt " + os.fsdecode(b"caf\xe9") + f" {QUICK}", 1)
    assert [row["name"] for row in rows] == ["g.txt", "caf\N{REPLACEMENT CHARACTER}"]


def test_a_name_stays_text_in_a_title(folder):
    shutil.copy("g.txt", "$x^$.txt")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        run(f"fit '$x^$.txt' {QUICK} --plot fit.svg")
    assert ">$x^$.txt</text>" in (folder / "fit.svg").read_text(encoding="utf-8")


def test_files_of_one_name_get_outputs_of_their_own(folder):
    for name in "ab":
        (folder / name).mkdir()
        shutil.copy("g.txt", name)
    run(f"fit a/g.txt b/g.txt {QUICK} --save {{name}}.npz")
    assert sorted(path.name for path in folder.glob("*.npz")) == ["a_g.txt.npz", "b_g.txt.npz"]


def test_a_warning_is_one_line(monkeypatch):
    monkeypatch.setattr(Diagnostics, "complaint", "no mixing")
    assert run(f"fit g.txt {QUICK} --draws 100").stderr == (
        "Warning: the fit has not converged: no mixing; try more --draws or one --family\n"
    )


def test_compare_as_json_and_csv():
    line = "compare g.txt --models power-law,lognormal --min-degree 1 --seed 1"
    expected = nx_gpa.compare("g.txt", models=["power-law", "lognormal"], min_degree=1, seed=1)
    answer = run_json(line)
    assert (answer["verdict"], answer["xmin"]) == (expected.verdict, expected.xmin)
    assert [row["delta_bic"] for row in answer["table"]] == list(expected.table.delta_bic)
    rows = list(csv.DictReader(io.StringIO(run(f"{line} --csv").stdout)))
    assert [row["model"] for row in rows] == [*expected.table.index, *expected.tail_table.index]


def test_help_lists_the_choices_of_the_library():
    family, models = (main.commands[name].params[1] for name in ("fit", "compare"))
    assert family.type.choices == FAMILY_CHOICES
    assert ", ".join(MODELS) in models.help


def test_columns_by_option_from_standard_input(folder):
    lines = [line.split() for line in (folder / "g.txt").read_text().splitlines() if line[0] != "%"]
    text = "to:by\n" + "".join(f"{v}:{u}\n" for u, v in lines)
    options = "--source by --target 0 --sep : --encoding utf-16 --directed"
    piped = run(f"fit - {options} {QUICK} --json", input=text.encode("utf-16"))
    plain = run(f"fit g.txt {QUICK} --json")
    assert json.loads(piped.stdout)["gamma"] == json.loads(plain.stdout)["gamma"]


def test_a_folder_gives_a_row_for_each_file_with_what_was_left_out(folder):
    (folder / "nets").mkdir()
    (folder / "nets" / "README.md").write_text("About")
    (folder / "nets" / "twice.txt").write_text((folder / "g.txt").read_text() + "2 1\n" * 3)
    (folder / "nets" / "table.txt").write_text("1 30\n2 4\n5 1\n")
    printed = run(f"fit nets {QUICK}", 1).stdout
    assert printed.startswith("1 of 2 networks") and " directed " in printed
    assert "repeated edges" in printed and "pass --kind edges" in printed


def test_compare_takes_many_files(folder):
    shutil.copy("g.txt", "h.txt")
    options = "--models power-law,lognormal --p-value --seed 1 -j 1"
    first, second, lost = run_json(
        f"compare g.txt h.txt absent.txt {options} --plot {{name}}.png", 1
    )
    alone = run_json(f"compare g.txt {options}")
    assert first == second | {"name": "g.txt"} and "No such file" in lost["error"]
    assert all(alone[name] == first[name] for name in first if name != "notes")
    assert first["p_value"] == nx_gpa.fit_powerlaw("g.txt").p_value(seed=1)
    assert (folder / "h.txt.png").exists()
    assert f"g.txt: {first['verdict']}" in run(f"compare g.txt h.txt {options}").stdout
    printed = " ".join(run(f"compare g.txt {options}").stdout.split())
    assert printed.startswith(first["verdict"]) and "Monte Carlo error" in printed
