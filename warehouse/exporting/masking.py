"""Mask a mart that is too large to pass through Python, such as the one with every reply."""

import re

import duckdb
import pyarrow as pa

from warehouse.study.redacting import Redactor


def masked_rows(connection: duckdb.DuckDBPyConnection, mart: str, mask: Redactor) -> str:
    """Return a query for the mart's rows, masked. Values go as JSON, which suits any type."""
    relation = connection.table(mart)
    columns: list[str] = []
    changes: dict[str, str] = {}
    for name, kind in zip(relation.columns, map(str, relation.types), strict=True):
        column = '"' + name.replace('"', '""') + '"'
        found = _changes(connection, mart, column, mask) if "VARCHAR" in kind else {}
        changes |= found
        masked = f"(select _after from _masks where _before = to_json({column})::varchar)"
        value = f"{masked} ->> '$'" if kind == "VARCHAR" else f"{masked}::json::{kind}"
        columns.append(f"coalesce({value}, {column}) as {column}" if found else column)
    if changes:
        masks = pa.table({"_before": list(changes), "_after": list(changes.values())})
        connection.register("_masks", masks)
    return f"select {', '.join(columns)} from {mart}"


def _changes(
    connection: duckdb.DuckDBPyConnection, mart: str, column: str, mask: Redactor
) -> dict[str, str]:
    suspects = connection.execute(
        f"select to_json({column})::varchar from {mart} "
        f"where regexp_matches(replace(lower({column}::varchar), '\\', ''), ?)",
        ["|".join(map(re.escape, mask.signs))],
    )
    changes: dict[str, str] = {}
    while rows := suspects.fetchmany(2048):
        changes |= {text: masked for (text,) in rows if (masked := mask(text)) != text}
    return changes
