"""Each model's answer to one question: a chart with its single runs, and the same as a table."""

import itertools
import string
from dataclasses import dataclass

from beliefs.report.catalog import Catalog, grouped_by
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.page import Cell, Row, counted, sentences, written

MOST_DOTS = 3000
_ENDS = ("center", "low", "high", "inner_low", "inner_high")
_POOLED = ("center", "pooled_p05", "pooled_p95", "pooled_p25", "pooled_p75")
_CHANCES = ("probability", "lowest_probability", "highest_probability")
_LINES = {"true": "solid", "reported": "dashed", "bias-corrected": "dotted"}


@dataclass(frozen=True)
class Strips:
    catalog: Catalog
    quantity: Row
    cells: list[Row]
    runs: list[Row]  # in the order of their models
    tags: dict[str, Row]  # by model
    filters: dict[str, list[str]]

    def of_number(self, marks: list[Row]) -> tuple[dict[str, Row], list[Row]]:
        catalog, quantity, cells = self.catalog, self.quantity, self._sorted("center")
        titles = dict(zip(("Center", "5% quantile", "95% quantile"), _POOLED, strict=False))
        columns, rows, table = catalog.columns("cells"), [], []
        for cell in cells:
            row, recorded = self._row(cell, _POOLED), catalog.as_recorded(cell)
            table.append(self._table_row(cell) | columns.cells(cell, titles, recorded))
            row["other"] = recorded["center"] if table[-1]["Center"].other else None
            if catalog.change_note(cell):
                row["name"] += " *"
            rows.append(row)
        band = quantity["review_lower"], quantity["review_upper"]
        verb = "answers" if quantity["has_only_points"] else "believes"
        caption = sentences(
            f"{quantity['name']}: what each of {self._scope(cells)} {verb}.",
            "Large dots are centers, and small dots single points. Their scatter is disagreement."
            if quantity["has_only_points"]
            else "Large dots are centers, thick bars 50% intervals, thin bars 90% intervals, and "
            "small dots single runs.",
            None if band[0] is None else "The shade is the range that the literature gives.",
            "* Its answers differ as recorded." if catalog.changed(cells) else None,
            "A diamond is the center as recorded."
            if any(row["other"] is not None for row in rows)
            else None,
            *(f"{m['letter']} ({_LINES.get(m['kind'], 'line')}): {m['tip']}." for m in marks),
        )
        drawn = plots.intervals(
            f"quantity-{quantity['slug']}",
            caption,
            rows,
            Axis.of(quantity),
            marks=marks,
            band=None if band[0] is None else band,
            dots=self._dots(cells),
            filters=self.filters,
        )
        return {"pooled": drawn} if cells else {}, table

    def of_event(self) -> tuple[dict[str, Row], list[Row]]:
        cells, event = self._sorted("probability"), self.quantity
        titles = dict(zip(("Probability", "Lowest run", "Highest run"), _CHANCES, strict=True))
        columns, truth = self.catalog.columns("event_cells"), event["true_value"]
        table = [self._table_row(cell) | columns.cells(cell, titles) for cell in cells]
        caption = sentences(
            f"{event['name']}: the chance that each of {self._scope(cells)} gives it.",
            "Large dots are the means of the runs, bars their range, and small dots single runs.",
            None if truth is None else f"It {'happened' if truth else 'did not happen'}.",
        )
        ends = [mark for chance in (0, 1) for mark in plots.reference(chance)]
        rows, name = [self._row(cell, _CHANCES) for cell in cells], f"event-{event['slug']}"
        drawn = plots.intervals(
            name, caption, rows, Axis.of(event), marks=ends, dots=self._dots(cells)
        )
        return {"pooled": drawn} if cells else {}, table

    def of_options(self, pooled: list[Row]) -> tuple[dict[str, Row], list[Row]]:
        question, columns = self.quantity, self.catalog.columns("event_cells")
        table = [
            self._table_row(cells[0])
            | {f"“{cell['option']}”": columns.cell(cell, "probability") for cell in cells}
            for cells in grouped_by(self.cells, "model_id").values()
        ]
        bars = [row | {"name": "The panel", "tags": {}} for row in pooled] if len(table) > 1 else []
        bars += [cell | self._row(cell, ()) for cell in self.cells]
        truth = question["true_option"]
        caption = sentences(
            f"{question['name']}: the mean chance that each of {self._scope(table)} gives "
            "each option.",
            f"“{truth}” came about, and is orange and marked ✓." if truth else None,
        )
        drawn = plots.options(
            f"event-{question['slug']}", caption, bars, question["options"], truth
        )
        return {"pooled": drawn} if table else {}, table

    def _sorted(self, column: str) -> list[Row]:
        known = [cell for cell in self.cells if cell[column] is not None]
        return sorted(known, key=lambda cell: float(f"{cell[column]:.10g}"))

    def _scope(self, cells: list[Row]) -> str:
        return counted(len(cells), self.catalog.noun) + self.catalog.arms.scope(
            self.quantity["arm"]
        )

    def _name(self, cell: Row) -> str:
        model = self.catalog.models[cell["model_id"]]
        return f"{model['name']} (benchmark)" if model["is_benchmark"] else str(model["name"])

    def _row(self, cell: Row, columns: tuple[str, ...]) -> Row:
        model_id = cell["model_id"]
        about = {"name": self._name(cell), "tags": self.tags[model_id]}
        ends = dict(zip(_ENDS, map(cell.get, columns), strict=False))
        return about | ends | {"href": self.catalog.runs_path(cell)}

    def _table_row(self, cell: Row) -> Row:
        catalog, tags = self.catalog, self.tags[cell["model_id"]]
        flag = "differs as recorded" if catalog.change_note(cell) else None
        name = Cell(self._name(cell), href=catalog.runs_path(cell), flag=flag)
        runs = catalog.columns("cells").cells(cell, {"Runs": "n_runs"})
        return {"Model": name, "_tags": tags} | runs

    def _dots(self, cells: list[Row]) -> list[Row]:
        most = MOST_DOTS // len(cells) + 1 if len(self.runs) > MOST_DOTS else None
        by_model = itertools.groupby(self.runs, lambda run: run["model_id"])
        runs, write = {key: list(group)[:most] for key, group in by_model}, self.quantity["write"]
        return [
            {
                "row": place,
                "value": run["point"],
                "href": self.catalog.runs_path(run, run["run_index"]),
            }
            | {"tip": f"{name}, run {run['run_index']}: {written(run['point'], write)}"}
            for place, cell in enumerate(cells)
            for name in [self.catalog.models[cell["model_id"]]["name"]]
            for run in runs.get(cell["model_id"], [])
        ]


def marks(quantity: Row, literature: list[Row]) -> list[Row]:
    """Give a letter to each figure that is drawn as a line."""
    lines = [
        (row["estimate"], row["estimate_kind"], f"{row['work']}, {row['estimate_kind']}")
        for row in literature
    ]
    lines = [(quantity["true_value"], "true", "The true value"), *lines]
    return [
        {"value": value, "kind": kind, "letter": letter}
        | {"tip": f"{name}: {written(value, quantity['write'])}"}
        for letter, (value, kind, name) in zip(
            string.ascii_uppercase, (line for line in lines if line[0] is not None), strict=False
        )
    ]
