"""``nx-gpa generate``."""

from typing import Any

import click

import nx_gpa
from nx_gpa.cli.options import given, number, output_option, seed_option
from nx_gpa.cli.outputs import check_outputs

_RULE = ("alpha", "epsilon", "k0", "beta")


@click.command()
@click.option("-n", "--nodes", "n", type=number, help="Nodes. With --fit, as many as were fitted.")
@click.option("-m", type=number, help="Edges per new node; 2.5 is 2 or 3. Default: 1.")
@click.option("--alpha", type=number, help="The power of k. Default: 1.")
@click.option("--epsilon", type=number, help="The weight b(0). Default: 1.")
@click.option("--k0", type=number, help="Where b bends into a straight line. Default: nowhere.")
@click.option("--beta", type=number, help="The slope above --k0.")
@click.option("--uniform", is_flag=True, default=None, help="b(k) = 1.")
@click.option(
    "--age", metavar="FORM", help="Ageing, as power:-0.5, exponential:1000 or window:100."
)
@click.option(
    "--fitness",
    metavar="LAW|FILE",
    help="A distribution of scipy.stats, as uniform or gamma:2; or one number a line.",
)
@click.option("--closure", type=number, help="The chance that an edge closes a triangle.")
@click.option("--internal", type=number, help="Edges per step between two existing nodes.")
@click.option("--directed/--undirected", default=None, help="Default: directed, unless --internal.")
@click.option("--multigraph", is_flag=True, help="Allow repeated edges.")
@click.option("--fit", metavar="FILE", help="Grow a look-alike of a fit, from fit --save.")
@seed_option
@output_option
def generate(
    n: int | None,
    multigraph: bool,
    fit: str | None,
    seed: int | None,
    output: str,
    **model: Any,
) -> None:
    """Grow a graph, and write it as an edge list.

    A node that has received k edges is chosen with weight b(k) = k^alpha + epsilon, which beyond
    k0 goes on as a straight line of slope beta. The list is in KONECT's form: nodes are numbered
    from 1 in order of arrival, and comments give the direction and the number of nodes.
    """
    from nx_gpa.cli.graph_files import GraphToWrite, format_ending, write_graph
    from nx_gpa.support.seeds import seed_integer

    inputs = filter(None, (fit, model["fitness"]))
    check_outputs([] if output == "-" else [output], inputs)
    format_ending(output)
    model, seed = given(model), seed_integer(seed)
    if fit is None:
        edges, nodes, directed, fitness = _from_parameters(n, model, seed, multigraph)
    else:
        twin, fitness = _look_alike(fit, n, model), None
        edges, nodes, directed = twin.edges(seed, multigraph=multigraph), twin.n, twin.directed
    attributes = {} if fitness is None else {"fitness": fitness}
    write_graph(output, GraphToWrite(edges, nodes, directed, multigraph, seed, attributes))


def _from_parameters(
    nodes: int | None, model: dict[str, Any], seed: int, multigraph: bool
) -> tuple[Any, int, bool, Any]:
    """Return the edges, the number of nodes, whether the graph is directed, and any fitnesses."""
    from nx_gpa.cli.effects import age_function, fitness_source
    from nx_gpa.generate.effects import make_effects
    from nx_gpa.generate.generators import grow
    from nx_gpa.generate.plan import make_plan

    if nodes is None:
        raise click.UsageError("give the number of nodes with -n, or a saved fit with --fit")
    internal = model.get("internal", 0.0)
    directed = model.get("directed", not internal)
    if internal and directed:
        raise click.UsageError("--internal edges have no direction; leave --directed out")
    b = _rule(model)
    age = age_function(model["age"]) if "age" in model else None
    fitness = fitness_source(model["fitness"]) if "fitness" in model else None
    plan = make_plan(nodes, model.get("m", 1), seed, internal=internal, multigraph=multigraph)
    effects = make_effects(plan, age, fitness, model.get("closure", 0))
    return grow(plan, b, effects), plan.n, directed, effects.fitness if effects else None


def _rule(model: dict[str, Any]) -> Any:
    rule = {name: model[name] for name in _RULE if name in model}
    if model.get("uniform"):
        if rule:
            raise click.UsageError(f"--uniform has no parameters; leave --{next(iter(rule))} out")
        return nx_gpa.Uniform()
    if ("k0" in rule) != ("beta" in rule):
        raise click.UsageError("a bend needs both --k0 and --beta")
    family: Any = nx_gpa.PowerLinear if "k0" in rule else nx_gpa.Power
    return family(**{"alpha": 1, "epsilon": 1} | rule)


def _look_alike(path: str, nodes: int | None, model: dict[str, Any]) -> Any:
    if model:
        raise click.UsageError(
            "--fit sets the rule, the edges per node and the direction; leave their options out"
        )
    fit = nx_gpa.load_fit(path)
    if not isinstance(fit, nx_gpa.PreferenceFit):
        raise ValueError(f"{path} holds no rule fitted to degrees; save one with nx-gpa fit --save")
    return fit.look_alike(nodes)
