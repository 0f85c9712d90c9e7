"""Write the marts that have a layout to the exports folder, with an index of what is there."""

import csv
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
from pydantic import ValidationError

from warehouse.building import stamps
from warehouse.database import fetch, has_table
from warehouse.errors import StudyError
from warehouse.exporting import citing, formats, listing, messages
from warehouse.exporting.folder import ExportsFolder
from warehouse.exporting.gate import Gate
from warehouse.exporting.latex_text import unset_in
from warehouse.exporting.layouts import SYNTHETIC, Layout, Row, Text
from warehouse.exporting.masking import masked_rows
from warehouse.exporting.tables import Node, TableMaker
from warehouse.files import check_free, remove_drafts
from warehouse.study.folder import StudyFolder
from warehouse.study.redacting import Redactor

Index = dict[str, dict[str, str]]  # its rows, by file
INDEX = "index.csv"
_INDEX_COLUMNS = (
    "file",
    "table",
    "title",
    "note",
    "mart",
    "reading",
    "data",
    "fingerprint",
    "has_data",
)
_LAYOUT_ERRORS = (AttributeError, LookupError, TypeError, ValueError, duckdb.ProgrammingError)


def export(
    connection: duckdb.DuckDBPyConnection,
    gate: Gate,
    study: StudyFolder,
    inputs: stamps.Inputs,
    folder: Path,
) -> Iterator[str]:
    """Export what passed the gate and leave the rest as it was, yielding lines for the user."""
    models: dict[str, list[str]] = defaultdict(list)
    marts: dict[str, list[Node]] = defaultdict(list)
    for node_id, node in sorted(gate.nodes.items()):
        if node["resource_type"] in stamps.BUILT:
            verdict = gate.verdict(node_id)
            models[verdict].append(node["name"])
            if _meta(node).get("export") or _meta(node).get("parquet"):
                marts[verdict].append(node)

    mask = Redactor.of(study, connection)
    for test in gate.failed_tests():
        yield messages.failure(connection, test, mask)
    if marts["failed"]:
        yield f"{len(marts['failed'])} tables were not exported, since what feeds them failed."
    if "data_issues" in models["passed"]:
        yield from messages.issues(connection)
    exporter = _Exporter(connection, mask(_about(connection, study, inputs)), folder, mask)
    in_project = {name for names in models.values() for name in names}
    if marts["passed"]:
        folder.mkdir(exist_ok=True)
        remove_drafts(folder)
        yield from exporter.write(marts["passed"], in_project)
        stamps.note_files(connection, folder, exporter.folder.touched)
    stamps.finish(connection, set(models["passed"]) - exporter.faults.keys(), inputs)
    built = stamps.built_from(connection, "is_mart")
    if n_older := sum(built.get(name) != inputs for name in models["unselected"] if name in built):
        yield (
            f"This build was partial, so {n_older} marts and their exports are older than it, or "
            "not built yet. A whole `beliefs build` brings them up to date."
        )
    if exporter.faults:
        raise StudyError("\n".join(exporter.faults.values()))


def _about(connection: duckdb.DuckDBPyConnection, study: StudyFolder, inputs: stamps.Inputs) -> Row:
    """Return what notes may name. A partial build may have left out the marts that have it."""
    built: dict[str, Any] = {}
    for mart in ("study", "paper_study"):
        if has_table(connection, "main", mart):
            built |= fetch(connection, f"from {mart}")[0]
    answers = "from raw.responses semi join raw.active_imports using (import_id) limit 1"
    return {
        "has_two_readings": False,
        **built,
        "title": study.settings.title,
        "has_runs": bool(connection.sql(answers).fetchall()),
        "is_synthetic": study.settings.is_synthetic,
        "is_paper": study.is_paper,
        "has_numbers": not all(each.has_chances for each in study.quantities.values()),
        "has_events": any(each.has_chances for each in study.quantities.values()),
        "has_paper_quantities": study.has_paper_quantities,
        "reading": inputs.reading,
        "fingerprint": inputs.fingerprint,
    }


def read_index(folder: Path) -> list[dict[str, str]]:
    """Return the index's rows, or none if nothing has been exported."""
    if not (folder / INDEX).exists():
        return []
    with (folder / INDEX).open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return [row for row in csv.DictReader(file) if all(map(row.get, ("file", "mart")))]


def printed_tables(connection: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
    """Return each exported table's row of the index, with the fields of its `Printed`."""
    stored = connection.sql("select content from builds.printed").fetchall()
    return sorted((json.loads(content) for (content,) in stored), key=_place_in_index)


def file_name(text: str) -> str:
    """Make any id a safe part of a file name. One that had to change gets a hash of itself."""
    slug = re.sub(r"[^a-z0-9_]+", "-", text.lower())[:60].strip("-")
    return slug if slug == text else f"{slug}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _meta(node: Node) -> Mapping[str, Any]:
    return node["config"].get("meta") or {}


def read_layouts(models: Sequence[Node]) -> dict[str, Layout]:
    """Validate the layouts, as far as can be done before their marts exist."""
    layouts, owners = {}, {INDEX.removesuffix(".csv"): "the index", "answers": "answers"}
    for node in models:
        name, given = node["name"], _meta(node).get("export")
        if not given:
            continue
        place = f"{(node.get('patch_path') or node['path']).split('/')[-1]}: the export of {name}"
        defaults = {"file": name.replace("_", "-"), "title": name, "note": node["description"]}
        defaults["note"] = defaults["note"].replace("{", "{{").replace("}", "}}")
        if given is not True and not isinstance(given, Mapping):
            raise StudyError(f"{place} should be true, or a layout with a file, title and columns.")
        try:
            layout = Layout.model_validate(defaults | ({} if given is True else dict(given)))
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            raise StudyError(f"{place}: {where}: {problem['msg'].lower()}.") from None
        other = name if layout.split_by else owners.setdefault(layout.file.lower(), name)
        # The paper's tier may have its own version of one of our tables.
        if other.removeprefix("paper_") != name.removeprefix("paper_"):
            raise StudyError(f"{place} and {other} would both be {layout.file}.csv. Rename one.")
        layouts[name] = layout
    return layouts


class _Exporter:
    def __init__(
        self, connection: duckdb.DuckDBPyConnection, study: Row, folder: Path, mask: Redactor
    ) -> None:
        self.connection, self.study, self.mask = connection, study, mask
        self.folder, self.tables = ExportsFolder(folder), TableMaker(connection, study, mask)
        self.faults: dict[str, str] = {}  # by mart
        self.skipped: dict[str, list[str]] = defaultdict(list)  # the paper's tables, by their need
        self.unset: set[str] = set()  # the characters that pdfLaTeX lacks
        self.printed: dict[str, str] = {}  # each table for the report, as JSON, by its file

    def write(self, marts: list[Node], in_project: Collection[str]) -> Iterator[str]:
        """Export these marts. The tables of the project's others stay, and any more are removed."""
        before, nodes = read_index(self.folder.path), {mart["name"]: mart for mart in marts}
        index = {
            row["file"]: row
            for row in before
            if row["mart"] in in_project and row["mart"] not in nodes
        }
        n_kept = len(index)
        # Plain dbt has not checked this, and a file may have been opened during the build.
        replaced = [INDEX, *(row["file"] for row in before if row["file"] not in index)]
        check_free(self.folder.path / name for name in replaced)
        # A table of the paper keeps its file name where another table would take it too.
        for mart, layout in sorted(read_layouts(marts).items(), key=lambda x: not x[1].table):
            try:
                self._write_tables(nodes[mart], layout, index)
            except _LAYOUT_ERRORS as error:
                cause = f"it has no column {error}" if isinstance(error, KeyError) else error
                self.faults[mart] = f"{mart} was not exported. Mend its layout: {cause}."
        if "facts" in nodes:
            yield from self._write_facts()
        n_parquets = sum(self._write_parquet(mart) for mart in marts if _meta(mart).get("parquet"))
        for row in before:
            if row["file"] not in index:
                self.folder.remove_table(Path(row["file"]).stem)
        self._write_index(index)
        self._keep_printed(index)

        if not self.study["has_runs"]:
            yield messages.no_runs(self.study)
            return
        for needs, tables in sorted(self.skipped.items()):
            yield f"Skipped {', '.join(sorted(tables))}: the study has no {needs}."
        if self.unset:
            yield messages.unset(self.unset)
        yield messages.summary(self.study, len(index) - n_kept, n_parquets, self.folder.path)

    def _write_tables(self, mart: Node, layout: Layout, index: Index) -> None:
        """Write a mart's tables, apart from any whose name is taken, and add them to the index."""
        rows = self._rows(mart, layout)
        if not rows:
            if self.tables.number(layout):
                self.skipped[layout.needs].append(f"Table {layout.table}")
            if f"{layout.file}.csv" not in index:
                self.folder.remove_table(layout.file)
        for name, part in _split(layout, rows).items():
            if f"{name}.csv" in index:
                continue
            table = self.tables.make(name, mart, layout, part)
            for file, text in table.files.items():
                self.folder.write(file, text)
                if file.endswith(".tex"):
                    self.unset |= unset_in(text)
            index[f"{name}.csv"] = table.entry
            self.printed[f"{name}.csv"] = json.dumps(table.entry | table.printed)

    def _write_facts(self) -> Iterator[str]:
        """Define every fact for manuscripts, those that facts.csv does not list included."""
        if not self.study["has_runs"]:
            self.folder.remove(citing.VARIABLES)
            self.folder.remove(citing.MACROS)
            return
        query = "select fact_id, text_value, value, number_format from facts order by fact_order"
        facts = self.mask(fetch(self.connection, query))
        for file, text in citing.manuscript_files(facts, self.study["is_synthetic"]).items():
            self.folder.write(file, text)
        yield from map(self.mask, citing.unknown_names(self.connection))

    def _rows(self, mart: Node, layout: Layout) -> list[Row]:
        if not self.study["has_runs"]:
            return []
        query = f"from {mart['relation_name']}"
        if layout.leave_out:  # the window lets any condition stand here
            query += f" qualify count(*) over () > 0 and ({layout.leave_out}) is not true"
        return list(self.mask(fetch(self.connection, query)))

    def _write_parquet(self, mart: Node) -> bool:
        """Write a mart whole as Parquet, and as CSV if it asks. Return whether it has rows."""
        name, order = mart["name"], ", ".join(_meta(mart)["parquet"])
        if not self.connection.sql(f"from {name} limit 1").fetchall():
            self.folder.remove(f"{name}.parquet")
            if _meta(mart).get("csv"):
                self.folder.remove(f"{name}.csv")
            return False
        label = f", '{SYNTHETIC}' as data" if self.study["is_synthetic"] else ""
        source = masked_rows(self.connection, name, self.mask)
        rows = self.connection.sql(f"select *{label} from ({source}) order by {order}")
        self.folder.write_parquet(f"{name}.parquet", rows)
        if _meta(mart).get("csv"):
            self.folder.write_csv(f"{name}.csv", formats.for_csv(rows))
        return True

    def _keep_printed(self, index: Index) -> None:
        """Store the listed tables as readers are shown them, for `printed_tables`."""
        self.connection.execute(
            "create table if not exists builds.printed (file varchar, content varchar)"
        )
        self.connection.execute(
            """create or replace table builds.printed as
            select unnest($1::varchar[]) as file, unnest($2::varchar[]) as content
            union all
            from builds.printed where file in $3::varchar[] and file not in $1::varchar[]""",
            [list(self.printed), list(self.printed.values()), list(index)],
        )

    def _write_index(self, index: Index) -> None:
        """List the tables, in index.csv for programs and in README.md for readers."""
        entries = sorted(index.values(), key=_place_in_index)
        lines = [[Text(entry.get(column) or "") for column in _INDEX_COLUMNS] for entry in entries]
        self.folder.write(INDEX, formats.to_csv([_INDEX_COLUMNS, *lines]))
        if not entries:
            self.folder.remove(listing.README)
            return
        title, is_synthetic = self.study["title"], self.study["is_synthetic"]
        parquets = [file.name for file in self.folder.path.glob("*.parquet")]
        self.folder.write(listing.README, listing.readme(title, is_synthetic, entries, parquets))


def _split(layout: Layout, rows: list[Row]) -> dict[str, list[Row]]:
    parts: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        suffix = f"-{file_name(str(row[layout.split_by]))}" if layout.split_by else ""
        parts[layout.file + suffix].append(row)
    return parts


def _place_in_index(entry: dict[str, str]) -> tuple[bool, bool, int, str, str]:
    number = entry.get("table") or ""
    return not number, not number.isdigit(), len(number), number, entry["file"]
