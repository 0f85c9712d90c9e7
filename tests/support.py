"""Ways of driving the product as a user does."""

import csv
import json
import os
import re
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path

import duckdb
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from beliefs.cli import main
from warehouse.database import fetch

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
KEYS = ("p05", "p25", "p50", "p75", "p95")


def skip(reason):
    """Skip a test, except in CI, where everything has to run."""
    (pytest.fail if os.environ.get("BELIEFS_NO_SKIPS") else pytest.skip)(reason)


def shared(path):
    """Return a path in the outside data that lies beside the checkout."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        skip(f"needs outside data at ../shared/{path}")
    return found


def run(program, *arguments, cwd=None, status=0, **options):
    """Run an installed program, and return everything that it printed."""
    result = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    )
    assert result.returncode in (status if isinstance(status, tuple) else [status]), result.stdout[
        -4000:
    ]
    assert "Traceback" not in result.stdout, result.stdout[-4000:]
    return result.stdout


def cli(*arguments, cwd=".", status=0, **options):
    """Run `beliefs` in this process, which is quicker. An unexpected exception propagates."""
    with chdir(cwd):
        words = list(map(str, arguments))
        result = CliRunner().invoke(main, words, catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.output


def build_marts(study, names):
    """Build these dbt models and all that they read, as quietly as `beliefs build` does.

    Unlike that, it keeps the compiled SQL, on which simulations run.
    """
    skipped = ("--exclude-resource-type=unit_test", "--exclude=config.severity:warn")
    selected = (f"+{name}" for name in names)
    options = ("--quiet", "--log-level-file=none", *skipped, "--select", *selected)
    return cli("build", "--", *options, cwd=study)


@contextmanager
def open_shell(study, *options):
    """Hold the study's database open in the real DuckDB shell."""
    command = [BIN / "duckdb", *options, "-list", study / "beliefs.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        os.write(shell.stdin.fileno(), b"select 1;\n")
        assert shell.stdout.readline()
        yield
        shell.communicate()


def query(study, sql, *parameters):
    with duckdb.connect(study / "beliefs.duckdb", read_only=True) as connection:
        return connection.execute(sql, parameters).fetchall()


def value(study, sql, *parameters):
    [(result,)] = query(study, sql, *parameters)
    return result


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_markdown(text):
    """Return the header and the rows of an exported table."""
    header, _, *rows = (
        [re.sub(r"\\(.)", r"\1", cell.strip()) for cell in re.findall(r"((?:\\.|[^|])+)\|", line)]
        for line in text.split("\n")
        if line.startswith("|")
    )
    return [header, *rows]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({key: None for row in rows for key in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def rows_of(study, sql, *parameters):
    """Return a query's rows, each by column name."""
    with duckdb.connect(study / "beliefs.duckdb", read_only=True) as connection:
        return fetch(connection, sql, *parameters)


def exported(study):
    return {path.name: path.read_bytes() for path in (study / "exports").glob("*.*")}


def reply(quantiles=(1, 2, 3, 4, 5)):
    return json.dumps({"quantiles": dict(zip(KEYS, quantiles, strict=True))})


def record(run_index=1, quantiles=(1, 2, 3, 4, 5), **fields):
    """Make a line of runs.jsonl."""
    slot = {"model_name": "m", "quantity_id": "q", "run_index": run_index, "prompt": "Well?"}
    return json.dumps(slot | {"raw_response": reply(quantiles)} | fields)


def write_lines(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8", newline="\n")
    return path


def page_text(study, path):
    """Return the words on a page of the study's report."""
    page = BeautifulSoup((study / "report" / path).read_text(encoding="utf-8"), "html.parser")
    return " ".join(page.main.get_text().split())


def artifact(study, name):
    """Read a file that dbt wrote about the study's last build."""
    return json.loads((study / ".beliefs/dbt/target" / name).read_text())
