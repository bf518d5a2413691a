"""``nx-gpa demo``."""

from typing import Any

import click

import nx_gpa
from nx_gpa.cli.options import number
from nx_gpa.support.checks import whole_number

_RULE: dict[str, Any] = {"alpha": 0.5, "epsilon": 1.0, "k0": 20, "beta": 0.5}
_EDGES_PER_NODE = 3


@click.command()
@click.option(
    "-n", "--nodes", "n", type=number, default="100000", show_default=True, help="At least 1000."
)
@click.option("--seed", type=int, default=1, show_default=True, help="Another seed, another graph.")
def demo(n: int, seed: int) -> None:
    """Grow a graph by a known rule, and learn the rule back."""
    from nx_gpa.support.report import format_number

    nodes = whole_number("n", n, least=1000)
    b = nx_gpa.PowerLinear(**_RULE)
    counts = nx_gpa.gpa_degrees(nodes, b, _EDGES_PER_NODE, seed)
    click.echo(
        f"Grew {counts.n_nodes:,} nodes. Each sent {_EDGES_PER_NODE} edges to older nodes, "
        "chosen by their in-degree k with weight\n"
        "b(k) = k^alpha + epsilon up to k0, then a straight line of slope beta.\n\n"
        "Learning b back from the final in-degrees alone:\n"
    )
    fit = nx_gpa.fit_preference(counts, seed=seed)
    xi = nx_gpa.degree_law(b, _EDGES_PER_NODE).xi
    click.echo(f"{'':8}{'truth':>8}{'estimate':>10}   95% interval")
    for name, truth in (_RULE | {"xi": xi, "gamma": 1 + 1 / xi}).items():
        median, lower, upper = map(format_number, fit.interval(name))
        click.echo(f"{name:8}{format_number(truth):>8}{median:>10}   {lower} to {upper}")
    click.echo(
        "\nThe tail of the degrees falls as k^-gamma, where gamma = 1 + 1/xi.\n"
        f"Check: {fit.check()!r}.\nTry a network of your own: nx-gpa fit FILE"
    )
