"""A study with hostile names, and dbt files of its own."""

import re
import shutil

import duckdb
import pytest
import yaml

from tests.support import cli, query, read_csv, value, write_lines


def test_names_survive_in_every_format(hostile):
    names = {row["name"] for row in read_csv(hostile / "models.csv")}
    assert {
        row["Model"].removeprefix("'")
        for row in read_csv(hostile / "exports/variance-decomposition.csv")
    } == names
    for file in (hostile / "exports").glob("*.csv"):
        for row in read_csv(file):
            assert not any(cell.startswith(("=", "@")) for cell in row.values()), file

    lines = (hostile / "exports/variance-decomposition.md").read_text().splitlines()
    rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in lines if line.startswith("|")]
    assert {len(row) for row in rows} == {6}
    assert {re.sub(r"\\(.)", r"\1", row[0].strip()) for row in rows[2:]} == names
    variables = yaml.safe_load((hostile / "exports/_variables.yml").read_text())
    assert variables["n_models"] == "2"
    assert {
        name
        for (name,) in query(
            hostile,
            "select distinct model_id from read_parquet(?)",
            str(hostile / "exports/runs.parquet"),
        )
    } == {row["model_id"] for row in read_csv(hostile / "models.csv")}


def test_a_studys_own_models_are_built_tested_and_exported(hostile):
    assert read_csv(hostile / "exports/mine.csv") == [{"Cells": "4"}]
    assert read_csv(hostile / "exports/plain-view.csv") == [
        {"n_slices": "0.666667", "words": "'=1", "nothing": ""}
    ]
    assert value(hostile, "select count(*) from duckdb_views() where view_name = 'plain_view'") == 1
    assert (
        "test.beliefs.some_cells" in (hostile / ".beliefs/dbt/target/run_results.json").read_text()
    )


QUOTED = """{{ config(materialized='view') }}
-- It's from "beliefs"."main"."study"
select
    '"beliefs".x' as a, '"beliefs"."main"."study"' as b, $$'"beliefs"."a"."b"$$ as c,
    "beliefs"."title" as "it's"
from {{ ref('study') }} as "beliefs"
"""
LACKING = "models: [{name: lacking, columns: [{name: N}, {name: n_cels}]}]"


@pytest.mark.slow
def test_a_view_is_not_altered_and_a_column_that_is_only_described_is_named(hostile, tmp_path):
    study = shutil.copytree(hostile, tmp_path / "study")
    write_lines(study / "models/quoted.sql", QUOTED)
    write_lines(study / "models/lacking.sql", "select 1 as n, 2 as n_cells")
    write_lines(study / "models/about.yml", LACKING)
    output = cli("build", "--", "run", "-s", "quoted", "lacking", cwd=study, status=1)
    assert "about.yml describes a column that lacking does not have: n_cels." in output

    renamed = (study / "beliefs.duckdb").rename(tmp_path / "other.duckdb")
    with duckdb.connect(renamed) as connection:
        assert connection.sql("select a, b, c from quoted").fetchall() == [
            ('"beliefs".x', '"beliefs"."main"."study"', """'"beliefs"."a"."b\"""")
        ]
