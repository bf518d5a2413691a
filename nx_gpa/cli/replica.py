"""``nx-gpa replica``."""

from typing import Any

import click

from nx_gpa.cli.messages import with_flags
from nx_gpa.cli.options import edge_options, number, output_option, seed_option
from nx_gpa.cli.outputs import check_outputs
from nx_gpa.support.messages import Option


@click.command()
@click.argument("file")
@click.option("-n", "--nodes", "n", type=number, help="Nodes. Default: as many as FILE has.")
@click.option("--compare", is_flag=True, help="Print the statistics of both graphs, on stderr.")
@edge_options
@seed_option
@output_option
def replica(
    file: str, n: int | None, compare: bool, seed: int | None, output: str, **reading: Any
) -> None:
    """Write a new graph that is like the one in FILE, at any size.

    It keeps the law of degrees, communities, clustering, mixing and reciprocity. The output is as
    for generate.
    """
    import numpy as np

    from nx_gpa.cli.graph_files import GraphToWrite, format_ending, write_graph
    from nx_gpa.data.direction import undirected_note
    from nx_gpa.data.graph_edges import any_edges
    from nx_gpa.generate.plan import node_count
    from nx_gpa.replica.replica import make_replica
    from nx_gpa.replica.skeleton import Skeleton
    from nx_gpa.support.seeds import make_rng, seed_integer

    check_outputs([] if output == "-" else [output], [file])
    format_ending(output)
    n, seed = None if n is None else node_count(n), seed_integer(seed)
    found = any_edges(file, **reading)
    if found.asked is None and found.second_side is None:
        click.echo(f"Note: {with_flags(undirected_note(Option('directed', True)))}", err=True)
    original = Skeleton.of_edges(found)
    n, edges, sides = make_replica(original, n, make_rng(seed))
    attributes = {} if sides is None else {"bipartite": sides.astype(int)}
    write_graph(
        output, GraphToWrite(edges.astype(np.int64), n, original.directed, False, seed, attributes)
    )
    if compare:
        from nx_gpa.replica.resemblance import side_by_side
        from nx_gpa.support.report import format_number

        graphs = {
            "original": original,
            "replica": Skeleton.of_ends(n, edges, original.directed, sides),
        }
        click.echo(side_by_side(graphs, seed).to_string(float_format=format_number), err=True)
