"""Read a forecast hub in the hubverse's layout: `model-output/MODEL/*` and `target-data/`."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ingest.readers.answers_table import AnswersTable, CellKey, Facts, Spellers
from ingest.readers.placement import Placement
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.registries import Model, Quantity
from warehouse.study.registry_files import to_cell
from warehouse.study.sheets import Row, open_sheet

_OUTPUT = ("output_type", "output_type_id", "value")
_FORMATS = (".csv", ".parquet")
Task = tuple[tuple[str, str], ...]  # a forecast's task ids, by name


def is_hub(path: Path) -> bool:
    return (path / "model-output").is_dir()


class HubTable(AnswersTable):
    """One file of forecasts. Its folder names the model, and its task ids name the quantity."""

    def __init__(self, path: Path, spellers: Spellers, placement: Placement) -> None:
        headings = {"quantile": ["output_type_id"], "value": ["value"]}
        headings |= {"model_id": ["output_type"], "quantity_id": ["output_type"]}  # see `cell`
        super().__init__(path, spellers, placement, headings)
        self.others = []
        self._task_ids = sorted(set(self.sheet.columns) - {*_OUTPUT, "model_id"})
        self.truths: Callable[[Task], float | None] = lambda task: None

    def rows(self) -> Iterator[Row]:
        return (row for row in self.sheet.rows if row.cells["output_type"].lower() == "quantile")

    def task(self, row: Row) -> Task:
        given = ((name, row.cells[name]) for name in self._task_ids)
        return tuple((name, text) for name, text in given if text not in ("", "NA"))

    def cell(self, row: Row) -> CellKey:
        question = "/".join(f"{name}={text}" for name, text in self.task(row))
        return (
            self.placed(row, MAIN_ARM),
            self.spelled(row, Model, self.path.parent.name),
            self.spelled(row, Quantity, question),
        )

    def facts(self) -> Facts:
        """The task ids become labels, except those that could pass for a column of ours."""
        quantities = {}
        for task, row in {self.task(row): row for row in self.rows()}.items():
            labels = dict(task)
            rest = [f"{name.replace('_', ' ')} {text}" for name, text in task if name != "target"]
            about = {"name": ", ".join(filter(None, [labels.get("target"), *rest]))}
            if (truth := self.truths(task)) is not None:
                about["true_value"] = to_cell(truth)
            ours = [*Quantity.columns(), *Quantity.synonyms]
            own = {k: v for k, v in task if not difflib.get_close_matches(k, ours, 1, 0.75)}
            quantities[self.cell(row)[2]] = about | own
        return {Model: {}, Quantity: quantities}


def read_hub(
    hub: Path, spellers: Spellers, placement: Placement, say: Callable[[str], None]
) -> list[AnswersTable]:
    files = sorted(hub.resolve().glob("model-output/*/*"))
    tables = [
        HubTable(file, spellers, placement) for file in files if file.suffix.lower() in _FORMATS
    ]
    kinds = Counter(row.cells["output_type"].lower() for t in tables for row in t.sheet.rows)
    if not kinds.pop("quantile", 0):
        raise StudyError(f"{hub / 'model-output'} holds no CSV or Parquet file with quantiles.")
    if skipped := ", ".join(f"{n:,} {kind}" for kind, n in kinds.most_common()):
        say(f"Skipped rows of other output types than quantile: {skipped}.")
    if others := [file.name for file in files if file.suffix.lower() == ".arrow"]:
        say(f"Skipped {len(others):,} files that are neither CSV nor Parquet, such as {others[0]}.")
    truths = _Truths(hub / "target-data")
    for table in tables:
        table.truths = truths.of
    return list(tables)


class _Truths:
    """The hub's oracle output or else its time series, each in its latest version."""

    def __init__(self, folder: Path) -> None:
        self._rows: list[tuple[Mapping[str, str], float]] = []
        self._indexes: dict[tuple[str, ...], dict[Task, list[tuple[str, float]]]] = {}
        for stem, column in (("oracle-output", "oracle_value"), ("time-series", "observation")):
            files = [*folder.glob(f"{stem}.*"), *folder.glob(f"{stem}/**/*.*")]
            for file in sorted(file for file in files if file.suffix.lower() in _FORMATS):
                self._read(file, column, file.relative_to(folder).parts)
            if self._rows:
                break

    def _read(self, file: Path, column: str, folders: tuple[str, ...]) -> None:
        sheet = replace(open_sheet(file, [column]), numeric=[column])
        partition = dict(part.split("=", 1) for part in folders[:-1] if "=" in part)
        for row in sheet.rows:
            cells = partition | row.cells
            if "date" in cells:
                cells.setdefault("target_end_date", cells["date"])
            is_for_quantiles = cells.get("output_type", "quantile") == "quantile"
            if is_for_quantiles and (value := sheet.number(row, column)) is not None:
                self._rows.append((cells, value))

    def of(self, task: Task) -> float | None:
        """Match on the task ids that the target data have too. Several values give no truth."""
        shared = tuple(name for name, _ in task if self._rows and name in self._rows[0][0])
        if shared not in self._indexes:
            self._indexes[shared] = defaultdict(list)
            for cells, value in self._rows:
                key = tuple((name, cells.get(name, "")) for name in shared)
                self._indexes[shared][key].append((cells.get("as_of", ""), value))
        found = self._indexes[shared].get(tuple(pair for pair in task if pair[0] in shared), [])
        values = {value for version, value in found if version == max(found)[0]}
        return values.pop() if len(values) == 1 and shared else None
