"""Write the marts that have a layout to the exports folder, with an index of what is there."""

import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from warehouse.formats import to_csv
from warehouse.gate import Gate
from warehouse.layouts import SYNTHETIC, Layout, Row, Text, fill, print_table

INDEX = "index.csv"
_STUDY = "model.beliefs.study"
_INDEX_COLUMNS = (
    "file",
    "table",
    "title",
    "note",
    "mart",
    "n_key_columns",
    "reading",
    "data",
    "fingerprint",
)
_NO_RUNS = (
    "The database has no runs yet, so nothing is exported. Load some with `beliefs reproduce` "
    "(the paper's), `beliefs elicit` or `beliefs import`."
)


@dataclass(frozen=True)
class Mart:
    name: str
    relation: str
    layout: Layout


def export(connection: duckdb.DuckDBPyConnection, gate: Gate, folder: Path) -> Iterator[str]:
    """Export what passed the gate and leave the rest as it was, yielding lines for the user."""
    marts = defaultdict(list)
    for node_id, node in sorted(gate.nodes.items()):
        if layout := node["config"].get("meta", {}).get("export"):
            mart = Mart(node["name"], node["relation_name"], Layout.model_validate(layout))
            marts[gate.verdict(node_id, _STUDY)].append(mart)

    for test in gate.failed_tests():
        yield f"The test {test['name']} failed. {test['description']}".strip()
    if marts["failed"]:
        yield f"{len(marts['failed'])} tables were not exported, since what feeds them failed."
    if marts["unselected"]:
        yield f"{len(marts['unselected'])} tables were not exported, since this build was partial."
    if marts["passed"]:
        yield from _write(connection, marts["passed"], folder)
    if gate.verdict("model.beliefs.data_issues") == "passed":
        issues = connection.sql("select issue, count(*) from data_issues group by all order by all")
        if counts := ", ".join(f"{n:,} {issue}" for issue, n in issues.fetchall()):
            yield f"Worth a look, in the table data_issues: {counts}."


def read_index(folder: Path) -> list[dict[str, str]]:
    """Return the index's rows, or none if nothing has been exported."""
    if not (folder / INDEX).exists():
        return []
    with (folder / INDEX).open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if all(map(row.get, ("file", "mart")))]


def fetch(connection: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = connection.sql(query).to_arrow_table().to_pylist()
    return rows


def _write(connection: duckdb.DuckDBPyConnection, marts: list[Mart], folder: Path) -> Iterator[str]:
    [study] = fetch(connection, "from study")
    folder.mkdir(exist_ok=True)
    before = read_index(folder)
    index = {row["file"]: row for row in before if row["mart"] not in {mart.name for mart in marts}}
    n_kept = len(index)
    skipped = defaultdict(list)
    # A paper table keeps its file name when the table of a set would take it too.
    for mart in sorted(marts, key=lambda mart: mart.layout.split_by is not None):
        rows = fetch(connection, f"from {mart.relation}") if study["n_runs"] else []
        if not rows:
            skipped[mart.layout.needs].append(mart.layout.table or mart.name)
        for name, part in _split(mart.layout, rows).items():
            if f"{name}.csv" not in index:
                index[f"{name}.csv"] = _write_table(folder, name, mart, part, study)

    stale = {row["file"] for row in before} | {f"{mart.layout.file}.csv" for mart in marts}
    for name in stale - index.keys():
        (folder / Path(name).name).unlink(missing_ok=True)
    entries = sorted(index.values(), key=_place_in_index)
    lines = [[Text(entry.get(column, "")) for column in _INDEX_COLUMNS] for entry in entries]
    _replace(folder / INDEX, to_csv([_INDEX_COLUMNS, *lines]))

    if not study["n_runs"]:
        yield _NO_RUNS
        return
    for needs, tables in sorted(skipped.items()):
        yield f"Skipped {', '.join(sorted(tables))}: the study has no {needs}."
    kind = f"{SYNTHETIC} data, " * study["is_synthetic"] + f"{study['reading']} reading"
    yield f"Wrote {len(index) - n_kept} tables ({kind}) to {folder.resolve()}"


def _split(layout: Layout, rows: list[dict[str, Any]]) -> dict[str, list[Row]]:
    """Group the rows by file name. A value that is no safe name gets a hash to keep it apart."""
    parts: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        name = layout.file
        if layout.split_by:
            value = str(row[layout.split_by])
            slug = re.sub(r"[^a-z0-9_]+", "-", value.lower())[:60].strip("-")
            name += (
                f"-{slug}"
                if slug == value
                else f"-{slug}-{hashlib.sha256(value.encode()).hexdigest()[:6]}"
            )
        parts[name].append(row)
    return parts


def _write_table(
    folder: Path, name: str, mart: Mart, rows: list[Row], study: Row
) -> dict[str, str]:
    layout, is_synthetic = mart.layout, study["is_synthetic"]
    printed = print_table(layout, rows, is_synthetic)
    _replace(folder / f"{name}.csv", to_csv([printed.header, *printed.rows]))
    return {
        "file": f"{name}.csv",
        "table": layout.table,
        "title": fill(layout.title, rows[0]),
        "note": ("Synthetic data. " if is_synthetic else "") + fill(layout.note, study),
        "mart": mart.name,
        "n_key_columns": str(printed.n_key_columns),
        "reading": study["reading"],
        "data": SYNTHETIC if is_synthetic else "real",
        "fingerprint": study["fingerprint"],
    }


def _place_in_index(entry: dict[str, str]) -> tuple[bool, int, str, str]:
    number = entry.get("table", "")
    return not number, len(number), number, entry["file"]


def _replace(path: Path, text: str) -> None:
    """Replace a file in one step, so that an interruption leaves the old one or the new."""
    draft = path.with_name(".draft")
    draft.write_bytes(text.encode())
    draft.replace(path)
