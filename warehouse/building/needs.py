"""Spare a build the dbt models that the study has no data for, since dbt spends long on each.

`dbt_project.yml` tags each dbt model and seed that has no rows without a certain kind of data. Its
empty table is made directly, from the statement that an earlier build of any study noted.
"""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import duckdb

from warehouse.study.folder import StudyFolder
from warehouse.study.registries import REGISTRIES

Node = Mapping[str, Any]
LACKING, EMPTY_TABLES = "BELIEFS_LACKING", "BELIEFS_EMPTY_TABLES"  # variables, for the plugin
_STATEMENTS = (
    "select table_name, sql from duckdb_tables() "
    "where schema_name in ('main', 'intermediate', 'seeds')"
)


def lacking(study: StudyFolder, connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Return the tags of the kinds of data that a study lacks. Give it with its history."""
    quantities = study.quantities.values()
    replies = "from raw.active_imports where origin in ('elicit', 'archive') limit 1"
    has = {f"needs_{kind.registry}": bool(study.entries(kind)) for kind in REGISTRIES}
    has |= {
        "needs_truths": any(each.truth is not None for each in quantities),
        # The registry of arms is never empty, so what counts is whether two have answers.
        "needs_arms": len(set(map(study.design.arm_of, study.history.conditions))) > 1,
        "needs_events": any(each.has_chances for each in quantities),
        "needs_replies": bool(connection.sql(replies).fetchall()),
    }
    return [tag for tag, is_there in has.items() if not is_there]


def spared(nodes: Mapping[str, Node], tags: Collection[str]) -> dict[str, Node]:
    """Return the dbt models and seeds that have one of these tags."""
    return {
        key: node
        for key, node in nodes.items()
        if node["resource_type"] in ("model", "seed") and any(tag in tags for tag in node["tags"])
    }


def as_if_run(nodes: Mapping[str, Node], models: Collection[str]) -> dict[str, str]:
    """Return a status for these dbt models, and for the tests that read nothing else."""
    tests = [
        key
        for key, node in nodes.items()
        if node["resource_type"] == "test"
        and {*(node["depends_on"]["nodes"] or [key])} <= {*models}
    ]
    return dict.fromkeys([*models, *tests], "pass")


def statements(connection: duckdb.DuckDBPyConnection) -> str:
    """Return, as JSON, the statement that makes each built table without its rows."""
    return json.dumps(dict(connection.sql(_STATEMENTS).fetchall()))


def make_empty(
    connection: duckdb.DuckDBPyConnection, models: Collection[Node], noted: Path
) -> None:
    """Make these dbt models' tables, unless they are there in that shape, and empty."""
    known = json.loads(noted.read_text(encoding="utf-8"))
    empty = dict(connection.sql(f"{_STATEMENTS} and estimated_size = 0").fetchall())
    steps = [
        f"create schema if not exists {model['schema']}; "
        f"drop table if exists {model['relation_name']}; {known[model['name']]}"
        for model in models
        if empty.get(model["name"]) != known[model["name"]]
    ]
    connection.execute(f"begin; {' '.join(steps)} commit;")
