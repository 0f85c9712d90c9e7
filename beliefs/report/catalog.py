"""The study's models, quantities and arms, with the addresses of their pages."""

import bisect
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from beliefs.marts import Connection
from beliefs.report import kinds
from beliefs.report.arms import Arms
from beliefs.report.tables import Cell, Mart
from beliefs.report.words import Row, counted, grouped_by, listed, sentences
from beliefs.scales import Scale
from warehouse.database import fetch
from warehouse.exporting import notation
from warehouse.exporting.arms import ANSWERED_LEVELS
from warehouse.exporting.exporter import file_name
from warehouse.exporting.units import BY_ROW, OWN, UNITS, read_units
from warehouse.study.redacting import Redactor
from warehouse.terminal import warn

RUNS_PER_PAGE = 200
READINGS = {"published": "as recorded", "corrected": "re-read"}
_VIEWS = Path(__file__).with_name("views.sql")
_UNITS_OF_VIEWS = {
    **dict.fromkeys(("center", "low", "high", "baseline_center", "baseline_low"), UNITS[OWN]),
    **dict.fromkeys(("estimate", "estimate_low", "lowest_center"), UNITS[OWN]),
    "change": UNITS[BY_ROW],
}


class Catalog:
    """Addresses are relative to the report's top, and no id can lead out of it.

    Pages get their rows from here, with any secrets masked. They may query what views.sql makes.
    """

    def __init__(self, connection: Connection, mask: Redactor, tables: dict[str, Row]) -> None:
        """`tables` are the exported ones, by their files' stems."""
        self.mask, self.tables, self._connection = mask, tables, connection
        self._units = read_units(connection)
        connection.execute(_VIEWS.read_text(encoding="utf-8"))
        [self.study] = self.rows("from study")
        self.paper = self.rows("from paper_study")[0] if self.study["has_paper_tables"] else {}
        self.changes = {self._key(row): row for row in self.paper_rows("from reading_changes")}
        # Only the paper's notes are shown, since another study's may be private.
        self.arms = Arms(self.rows(ANSWERED_LEVELS), shows_notes=self.study["is_paper"])

        self.models = self._entries("model", "models")
        self.benchmarks = [each["name"] for each in self.models.values() if each["is_benchmark"]]
        are_models = all(
            model["litellm_model"] or (self.study["is_synthetic"] and not model["is_benchmark"])
            for model in self.models.values()
        )
        self.noun = "model" if are_models else "respondent"

        self.quantities = self._entries("quantity", "quantities")
        self._describe_quantities()
        self.kinds = {quantity["kind"] for quantity in self.quantities.values()}
        self.scored_kinds = {kind.scored_as for kind in self.kinds}
        self.has_points, self.has_options = kinds.POINT in self.kinds, kinds.OPTIONS in self.kinds
        self.has_order = any(each["is_ordered"] for each in self.quantities.values())

        [counts] = self.rows("select count(distinct persona_id) as n from any_runs")
        self.n_personas: int = counts["n"]
        self._slots = {
            self._key(row): row["slots"]
            for row in self.rows(
                f"""select arm, model_id, quantity_id,
                    if(count(*) > {RUNS_PER_PAGE}, list_sort(list(run_index)), []) as slots
                from shown_runs group by all"""
            )
        }
        # Waves, rounds and arms sort by when they came, and not by their names.
        waves = dict.fromkeys(model["wave"] for model in self.models.values())
        arms = map(self.arms.name, sorted(self.arms.by_arm, key=self.arms.place))
        self.places = {name: n for n, name in enumerate([*waves, *self.arms.rounds, *arms])}
        self.sections: dict[str, str] = {}  # the title of each page in the menu, by its stem
        self.terms: Mapping[str, str] = {}  # the explanations of terms.html

    def rows(self, query: str, *parameters: Any) -> list[Row]:
        return list(map(self.mask, fetch(self._connection, query, *parameters)))

    def paper_rows(self, query: str) -> list[Row]:
        """Query the marts of the paper's tier, which most studies do not have."""
        return self.rows(query) if self.paper else []

    def grouped(self, query: str, *columns: str) -> dict[Any, list[Row]]:
        return grouped_by(self.rows(query), *columns)

    def stream(self, query: str) -> Iterator[Row]:
        """Yield rows a batch at a time, for what may not fit in memory."""
        cursor = self._connection.cursor().execute(_VIEWS.read_text(encoding="utf-8"))
        for batch in cursor.sql(query).to_arrow_reader(2048):
            yield from map(self.mask, batch.to_pylist())

    def mart(self, *names: str, **others: str) -> Mart:
        """Return the units of these marts' columns and of the views'. `others` names more."""
        more = {column: UNITS[unit] for column, unit in others.items()}
        units = ChainMap(more, *(self._units[name] for name in names), _UNITS_OF_VIEWS)
        return Mart(units, self.quantities)

    def define(self, term: str) -> str:
        """Explain a term in plain text, for a caption."""
        return Markup(self.terms[term]).striptags()

    def some(self, n_models: int) -> str:
        """Count some of the models, such as "4 of the 10 models"."""
        everyone = counted(len(self.models), self.noun)
        return everyone if n_models == len(self.models) else f"{n_models} of the {everyone}"

    def members(self, model_ids: Iterable[str]) -> str:
        """Say who is in a pool, and that the benchmarks are not."""
        wanted = set(model_ids)
        names = [model["name"] for key, model in self.models.items() if key in wanted]
        has_choice = bool(names) and len(self.models) > 1
        return sentences(f"The pool is of {listed(names)}." if has_choice else None, self.set_apart)

    @property
    def set_apart(self) -> str:
        if not self.benchmarks:
            return ""
        names = listed([f"“{name}”" for name in self.benchmarks])
        are = f"benchmark {names} is" if len(self.benchmarks) == 1 else f"benchmarks {names} are"
        return f"The {are} shown for comparison, but in no pool or average."

    def asked(self, scored_as: str) -> str:
        """Return the noun for a question of this kind."""
        return "event" if scored_as == "event" and not self.has_options else "question"

    def on(self, scored_as: str) -> str:
        """In a study of numbers and of chances, each has its own contest. Name this one."""
        if len(self.scored_kinds) == 1:
            return ""
        has_both = scored_as == "event" and self.has_options
        return " on events and options" if has_both else f" on {scored_as}s"

    def error(self, scored_as: str) -> str:
        """Return the name of the score of this kind of question."""
        if scored_as == "number":
            return "error"
        return "probability score" if self.has_order else "Brier score"

    def runs_path(self, row: Mapping[str, Any], run_index: int | None = None) -> str | None:
        """Return the address of a cell's replies, or of one of them. None if it has no runs."""
        arm, model_id, quantity_id = key = self._key(row)
        if key not in self._slots:
            return None
        page = bisect.bisect_left(self._slots[key], run_index or 0) // RUNS_PER_PAGE
        name = f"{self.quantities[quantity_id]['slug']}.{file_name(arm)}"
        if page:
            name += f".{page + 1}"
        anchor = "" if run_index is None else f"#run-{run_index}"
        return f"runs/{self.models[model_id]['slug']}/{name}.html{anchor}"

    def replies_of(self, row: Row) -> Cell:
        """Name a cell's model, and lead to its replies."""
        model = self.models[row["model_id"]]
        name = f"{model['name']} (benchmark)" if model["is_benchmark"] else model["name"]
        flag = "differs as recorded" if self._key(row) in self.changes else None
        return Cell(name, href=self.runs_path(row), flag=flag)

    def cell_name(self, row: Mapping[str, Any]) -> str:
        arm, model_id, quantity_id = self._key(row)
        name = f"{self.models[model_id]['name']} on {self.quantities[quantity_id]['name']}"
        return name if arm == self.study["lead_arm"] else f"{name} ({self.arms.name(arm)})"

    def recorded_center(self, row: Mapping[str, Any]) -> float | None:
        """Return the center that a cell's recorded numbers give, if they differ from its text."""
        return self.changes.get(self._key(row), {}).get("published_center")

    def changed(self, cells: Iterable[Mapping[str, Any]]) -> list[Row]:
        """Return the rows of `reading_changes` for these cells, with the largest change first."""
        found = [self.changes[key] for key in map(self._key, cells) if key in self.changes]
        return sorted(found, key=lambda row: (-abs(row["shift"] or 0), self._key(row)))

    def change_note(self, row: Mapping[str, Any]) -> str | None:
        """Say why the readings differ on a cell, and what each makes of its center."""
        if not (change := self.changes.get(self._key(row))):
            return None
        unit = self.quantities[row["quantity_id"]]["measure"]
        before, after = (unit.text(change[f"{name}_center"]) for name in READINGS)
        if before == after:
            return f"{change['cause']} Its center is {after} either way."
        return f"{change['cause']} Its center is {before} as recorded, and {after} re-read."

    def evidence(self, names: Iterable[str], file: str) -> list[Cell]:
        """Link each name: a page, a table, a quantity or MODEL:QUANTITY[:ARM]."""
        links = []
        for name in filter(None, map(str.strip, names)):
            if link := self._link(name):
                links.append(link)
            else:
                warn(f"{file} cites {name!r}, which is no page, table, quantity or cell here.")
        return links

    def _link(self, name: str) -> Cell | None:
        if name in self.sections:
            return Cell(self.sections[name], href=f"{name}.html")
        if entry := self.tables.get(name) or self.quantities.get(name):
            return Cell(entry["name"], href=entry["path"])
        for arm, model_id, quantity_id in self._slots:  # an id may itself hold a colon
            cell = f"{model_id}:{quantity_id}"
            if name == f"{cell}:{arm}" or (name == cell and arm == self.study["lead_arm"]):
                row = {"arm": arm, "model_id": model_id, "quantity_id": quantity_id}
                return Cell(f"The replies of {self.cell_name(row)}", href=self.runs_path(row))
        return None

    def _key(self, row: Mapping[str, Any]) -> tuple[str, str, str]:
        return row.get("arm") or self.study["lead_arm"], row["model_id"], row["quantity_id"]

    def _entries(self, kind: str, plural: str) -> dict[str, Row]:
        rows = self.rows(
            f"select *, {kind}_id as id, {kind}_name as name from panel_{plural} "
            f"semi join any_runs using ({kind}_id) order by {kind}_order"
        )
        for row in rows:
            slug = file_name(row["id"])
            if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", slug):  # devices, on Windows
                slug += "-"
            row.update(slug=slug, path=f"{plural}/{slug}.html", labels=dict(row["labels"] or {}))
            row["link"] = Cell(row["name"], href=row["path"])
        return {row["id"]: row for row in rows}

    def _describe_quantities(self) -> None:
        """Give each its Kind, the Unit that writes it (`measure`), its truth and its page's arm."""
        notations = notation.of_quantities(self._connection)
        points = "select quantity_id from cells group by all having count(width_90) = 0"
        only_points = {row["quantity_id"] for row in self.rows(points)}
        arms = {row["quantity_id"]: row["arm"] for row in self.rows("from shown_arms")}
        surveyed = self.grouped(
            "select distinct quantity_id from any_runs where persona_id is not null", "quantity_id"
        )
        for key, quantity in self.quantities.items():
            truth = quantity["true_value"]
            if quantity["kind"] == "number":
                kind = kinds.POINT if key in only_points else kinds.NUMBER
                write = notations.get(key, notation.Notation(3))
                unit = replace(UNITS[OWN], label=quantity["unit"] or "", write=write)
                known = None if truth is None else Cell(unit.text(truth), truth, unit=unit)
            else:
                kind, unit = kinds.OPTIONS if quantity["options"] else kinds.EVENT, UNITS["share"]
                outcome = {0: "no", 1: "yes"}.get(truth, quantity["true_option"])
                known = Cell(outcome) if outcome else None
            frame = Scale(**quantity["frame"] or {})
            terms = [term.format(scale=frame.scale) for term in kind.terms]
            quantity |= {
                "has_personas": key in surveyed,
                "terms": ["persona's run" if key in surveyed else "run", *terms],
                "is_ordered": quantity["kind"] == "ordered",
                "kind": kind,
                "measure": unit,
                "truth": known,
                "frame": frame,
                "arm": arms.get(key, self.study["lead_arm"]),
            }
