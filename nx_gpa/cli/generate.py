"""``nx-gpa generate``."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click

import nx_gpa
from nx_gpa.cli.options import given, number, seed_option
from nx_gpa.cli.outputs import check_outputs

_RULE = ("alpha", "epsilon", "k0", "beta")
# What grows the edges from a seed, the number of nodes, and whether the graph is directed.
_Recipe = tuple[Callable[..., Any], int, bool]


@click.command()
@click.option("-n", "--nodes", "n", type=number, help="Nodes. With --fit, as many as were fitted.")
@click.option("-m", type=number, help="Edges per new node; 2.5 is 2 or 3. Default: 1.")
@click.option("--alpha", type=number, help="The power of k. Default: 1.")
@click.option("--epsilon", type=number, help="The weight b(0). Default: 1.")
@click.option("--k0", type=number, help="Where b bends into a straight line. Default: nowhere.")
@click.option("--beta", type=number, help="The slope above --k0.")
@click.option("--uniform", is_flag=True, default=None, help="b(k) = 1.")
@click.option("--internal", type=number, help="Edges per step between two existing nodes.")
@click.option("--directed/--undirected", default=None, help="Default: directed, unless --internal.")
@click.option("--multigraph", is_flag=True, help="Allow repeated edges.")
@click.option("--fit", metavar="FILE", help="Grow a look-alike of a fit, from fit --save.")
@seed_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    default="-",
    help="An edge list, .csv, .graphml, .gml or .net, perhaps .gz, .bz2 or .xz. Default: stdout.",
)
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
    from nx_gpa.cli.edge_list import edge_list
    from nx_gpa.cli.graph_files import format_ending, write_graph
    from nx_gpa.support.seeds import seed_integer

    check_outputs([] if output == "-" else [output], [fit] if fit else [])
    format_ending(output)
    model, seed = given(model), seed_integer(seed)
    recipe = _from_parameters if fit is None else partial(_from_fit, fit)
    grow, nodes, directed = recipe(n, model)
    graph = grow(seed, multigraph=multigraph), nodes, directed, multigraph, seed
    if output == "-":
        sys.stdout.buffer.writelines(edge_list(*graph))
        sys.stdout.buffer.flush()
    else:
        write_graph(output, *graph)


def _from_parameters(nodes: int | None, model: dict[str, Any]) -> _Recipe:
    from nx_gpa.generate.plan import node_count

    if nodes is None:
        raise click.UsageError("give the number of nodes with -n, or a saved fit with --fit")
    internal = model.get("internal", 0.0)
    directed = model.get("directed", not internal)
    if internal and directed:
        raise click.UsageError("--internal edges have no direction; leave --directed out")
    grow = partial(nx_gpa.gpa_edges, nodes, _rule(model), model.get("m", 1), internal=internal)
    return grow, node_count(nodes), directed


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


def _from_fit(path: str, nodes: int | None, model: dict[str, Any]) -> _Recipe:
    if model:
        raise click.UsageError(
            "--fit sets the rule, the edges per node and the direction; leave their options out"
        )
    fit = nx_gpa.load_fit(path)
    if not isinstance(fit, nx_gpa.PreferenceFit):
        raise ValueError(f"{path} holds no rule fitted to degrees; save one with nx-gpa fit --save")
    twin = fit.look_alike(nodes)
    return twin.edges, twin.n, twin.directed
