import nx_gpa
from tests.cli.running import run, run_json


def test_history_gives_the_functions_answer(folder):
    options = "g.txt --births order --effects age --seed 1"
    fit = nx_gpa.fit_history("g.txt", births="order", effects=("age",), seed=1)
    record = run_json(f"history {options} --save h.npz --plot h.png")
    assert (record["alpha"], record["alpha_lower"], record["alpha_upper"]) == fit.interval("alpha")
    assert repr(nx_gpa.load_fit("h.npz")) == repr(fit) and (folder / "h.png").exists()
    assert run(f"history {options}").stdout.startswith(repr(fit))
    assert run(f"history {options} --csv").stdout.splitlines()[2].startswith("degree + age,")
    assert run_json("history g.txt --time order --effects none")["effects"] == []


def test_history_names_its_flags_and_spares_its_inputs(folder):
    assert "--time order" in run("history g.txt", 1).stderr
    (folder / "b.csv").write_text("node,year\n1,1990\n")
    assert "it is the input" in run("history g.txt --births b.csv --save b.csv", 1).stderr
    assert "leave --births out" in run("history g.txt --births b.csv", 1).stderr
