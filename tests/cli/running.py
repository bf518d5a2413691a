"""Running the command in this process."""

import json
import shlex

from click.testing import CliRunner

from nx_gpa.cli import main

QUICK = "--family linear --min-degree 0 --no-finite-size --draws 400 --seed 1"


def run(line, status=0, **options):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def run_json(line, status=0):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(run(f"{line} --json", status).stdout, parse_constant=refuse)
