"""The ``nx-gpa`` command. Each subcommand imports what it needs as it runs, so help is instant."""

import click

from nx_gpa import __version__
from nx_gpa.cli.compare import compare
from nx_gpa.cli.demo import demo
from nx_gpa.cli.fit import fit
from nx_gpa.cli.forecast import forecast
from nx_gpa.cli.generate import generate
from nx_gpa.cli.history import history
from nx_gpa.cli.messages import OneLineGroup
from nx_gpa.cli.replica import replica


@click.group(
    cls=OneLineGroup,
    commands=[compare, demo, fit, forecast, generate, history, replica],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="nx-gpa %(version)s")
def main() -> None:
    """Grow graphs by any preferential attachment rule, and learn the rule from one snapshot."""
