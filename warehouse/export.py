"""Write the marts that have a layout to the exports folder, with an index of what is there."""

import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from pydantic import ValidationError

from warehouse import formats
from warehouse.database import fetch
from warehouse.errors import StudyError
from warehouse.gate import Gate
from warehouse.layouts import SYNTHETIC, Layout, Row, Text, fill, print_table

INDEX = "index.csv"
_VARIABLES, _MACROS = "_variables.yml", "facts-macros.tex"
_INDEX_COLUMNS = ("file", "table", "title", "note", "mart", "reading", "data", "fingerprint")
_NO_RUNS = (
    "The database has no runs yet, so nothing is exported. Load some with `beliefs reproduce` "
    "(the paper's), `beliefs elicit` or `beliefs import`."
)


def export(connection: duckdb.DuckDBPyConnection, gate: Gate, folder: Path) -> Iterator[str]:
    """Export what passed the gate and leave the rest as it was, yielding lines for the user."""
    marts = defaultdict(list)
    for node_id, node in sorted(gate.nodes.items()):
        if node["resource_type"] == "model" and _meta(node).keys() & {"export", "parquet"}:
            marts[gate.verdict(node_id, "model.beliefs.study")].append(node)

    for test in gate.failed_tests():
        yield f"The test {test['name']} failed. {test['description']}".strip()
    if marts["failed"]:
        yield f"{len(marts['failed'])} tables were not exported, since what feeds them failed."
    if marts["unselected"]:
        yield f"{len(marts['unselected'])} tables were not exported, since this build was partial."
    if marts["passed"]:
        [study] = fetch(connection, "from study")
        folder.mkdir(exist_ok=True)
        yield from _Exporter(connection, study, folder).write(marts["passed"])
    if gate.verdict("model.beliefs.data_issues") == "passed":
        issues = connection.sql("select issue, count(*) from data_issues group by all order by all")
        if counts := ", ".join(f"{n:,} {issue}" for issue, n in issues.fetchall()):
            yield f"Worth a look, in the table data_issues: {counts}."


def read_index(folder: Path) -> list[dict[str, str]]:
    """Return the index's rows, or none if nothing has been exported."""
    if not (folder / INDEX).exists():
        return []
    with (folder / INDEX).open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return [row for row in csv.DictReader(file) if all(map(row.get, ("file", "mart")))]


def file_name(text: str) -> str:
    """Make any id a safe part of a file name. One that had to change gets a hash of itself."""
    slug = re.sub(r"[^a-z0-9_]+", "-", text.lower())[:60].strip("-")
    return slug if slug == text else f"{slug}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _meta(node: Mapping[str, Any]) -> Mapping[str, Any]:
    return node["config"].get("meta") or {}


def _layout(node: Mapping[str, Any]) -> Layout:
    try:
        return Layout.model_validate(_meta(node)["export"])
    except ValidationError as error:
        problem = error.errors()[0]
        raise StudyError(
            f"The layout of {node['name']}: {problem['loc']}: {problem['msg']}."
        ) from None


@dataclass
class _Exporter:
    connection: duckdb.DuckDBPyConnection
    study: Row
    folder: Path

    def write(self, marts: list[Mapping[str, Any]]) -> Iterator[str]:
        before, names = read_index(self.folder), {mart["name"] for mart in marts}
        index = {row["file"]: row for row in before if row["mart"] not in names}
        n_kept, skipped = len(index), defaultdict(list)
        laid_out = [(mart, _layout(mart)) for mart in marts if "export" in _meta(mart)]
        # A paper table keeps its file name when the table of a set would take it too.
        for mart, layout in sorted(laid_out, key=lambda pair: pair[1].split_by is not None):
            rows = fetch(self.connection, f"from {mart['relation_name']}") * self._has_runs
            if not rows:
                skipped[layout.needs].append(
                    f"Table {layout.table}" if layout.table else layout.file
                )
                self._remove(layout.file, *[_VARIABLES, _MACROS] * layout.as_variables)
            for name, part in _split(layout, rows).items():
                if f"{name}.csv" not in index:
                    index[f"{name}.csv"] = self._write_table(name, mart["name"], layout, part)
        for mart in marts:
            if order := _meta(mart).get("parquet"):
                self._write_parquet(mart["name"], order)

        self._remove(*(Path(row["file"]).stem for row in before if row["file"] not in index))
        entries = sorted(index.values(), key=_place_in_index)
        lines = [[Text(entry.get(column) or "") for column in _INDEX_COLUMNS] for entry in entries]
        self._replace(INDEX, formats.to_csv([_INDEX_COLUMNS, *lines]))
        if not self._has_runs:
            yield _NO_RUNS
            return
        for needs, tables in sorted(skipped.items()):
            yield f"Skipped {', '.join(sorted(tables))}: the study has no {needs}."
        kind = (
            f"{SYNTHETIC} data, " * self.study["is_synthetic"] + f"{self.study['reading']} reading"
        )
        yield f"Wrote {len(index) - n_kept} tables ({kind}) to {self.folder.resolve()}"

    @property
    def _has_runs(self) -> bool:
        return bool(self.study["n_runs"])

    def _write_table(self, name: str, mart: str, layout: Layout, rows: list[Row]) -> dict[str, str]:
        is_synthetic = self.study["is_synthetic"]
        try:
            table = print_table(layout, rows, is_synthetic)
            title = fill(layout.title, rows[0])
            note = "Synthetic data. " * is_synthetic + fill(layout.note, {**rows[0], **self.study})
        except (KeyError, ValueError) as error:
            raise StudyError(f"The layout of {mart} does not fit its columns: {error}") from None
        self._replace(f"{name}.csv", formats.to_csv([table.header, *table.rows]))
        self._replace(f"{name}.md", formats.to_markdown(table, title, note))
        self._replace(f"{name}.tex", formats.to_latex(table, title, note))
        if layout.as_variables:
            self._replace(_VARIABLES, formats.to_quarto_variables(table, note))
            self._replace(_MACROS, formats.to_latex_macros(table, note))
        return {
            "file": f"{name}.csv",
            "table": layout.table,
            "title": title,
            "note": note,
            "mart": mart,
            "reading": self.study["reading"],
            "data": SYNTHETIC if is_synthetic else "real",
            "fingerprint": self.study["fingerprint"],
        }

    def _write_parquet(self, mart: str, order: list[str]) -> None:
        if not self._has_runs:
            self._remove(f"{mart}.parquet")
            return
        label = f", '{SYNTHETIC}' as data" * self.study["is_synthetic"]
        rows = self.connection.sql(f"select *{label} from {mart} order by {', '.join(order)}")
        rows.write_parquet(str(self._draft), compression="zstd", row_group_size=20_000)
        self._draft.replace(self.folder / f"{mart}.parquet")

    @property
    def _draft(self) -> Path:
        return self.folder / ".draft"

    def _replace(self, name: str, text: str) -> None:
        """Replace a file in one step, so that an interruption leaves the old one or the new."""
        self._draft.write_bytes(text.encode())
        self._draft.replace(self.folder / name)

    def _remove(self, *names: str) -> None:
        """Remove files, or tables in all their formats."""
        for name in names:
            for suffix in [""] if "." in name else [".csv", ".md", ".tex"]:
                (self.folder / f"{name}{suffix}").unlink(missing_ok=True)


def _split(layout: Layout, rows: list[dict[str, Any]]) -> dict[str, list[Row]]:
    parts: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        suffix = f"-{file_name(str(row[layout.split_by]))}" if layout.split_by else ""
        parts[layout.file + suffix].append(row)
    return parts


def _place_in_index(entry: dict[str, str]) -> tuple[bool, int, str, str]:
    number = entry.get("table") or ""
    return not number, len(number), number, entry["file"]
