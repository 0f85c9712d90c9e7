"""Describe the marts and their columns in the database, where the shell and the report look."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
from dbt.clients.yaml_helper import load_yaml_text

Node = Mapping[str, Any]
_DICTIONARY = Path(__file__).with_name("columns.yml")


def describe(connection: duckdb.DuckDBPyConnection, models: Sequence[Node]) -> None:
    """Comment on these dbt models. Our own marts take from `columns.yml` what their YAML lacks.

    DuckDB copies a table's whole entry for each comment, so those that are there are left alone.
    """
    dictionary = load_yaml_text(_DICTIONARY.read_text(encoding="utf-8")) or {}
    columns = {
        (schema, name): dict(found)
        for schema, name, found in connection.sql(
            "select schema_name, table_name, list((column_name, comment)) from duckdb_columns() "
            "where not internal group by all"
        ).fetchall()
    }
    statements: list[str] = []
    for model in models:
        is_our_mart = model["fqn"][1] == "marts"
        shared = dictionary if is_our_mart else {}
        statements += _comments(model, columns[model["schema"], model["alias"]], shared)
    connection.execute(f"begin; {' '.join(statements)} commit;")


def _comments(
    model: Node, columns: Mapping[str, str | None], shared: Mapping[str, Node]
) -> Iterator[str]:
    relation = model["relation_name"]
    kind = "view" if model["config"]["materialized"] == "view" else "table"
    yield f"comment on {kind} {relation} is {_literal(model['description'])};"
    own = {name.lower(): entry for name, entry in model["columns"].items()}
    of_others = (model["config"].get("meta") or {}).get("other_columns", "")
    for column, comment in columns.items():
        entry, usual = own.get(column.lower(), {}), shared.get(column, {})
        text = entry.get("description") or usual.get("description", of_others)
        if unit := entry.get("config", {}).get("meta", {}).get("unit") or usual.get("unit"):
            text += f" [unit: {unit}]"
        if text != (comment or ""):
            quoted = '"' + column.replace('"', '""') + '"'
            yield f"comment on column {relation}.{quoted} is {_literal(text)};"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
