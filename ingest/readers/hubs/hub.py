"""Read a forecast hub in the hubverse's layout: `model-output/MODEL/*` and `target-data/`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ingest.readers.hubs.config import HubConfig, output_folder, read_config
from ingest.readers.hubs.tasks import HORIZON, TARGET_DATES, Task, Tasks, describe, is_date, plain
from ingest.readers.hubs.truths import FORMATS, TargetData, Truth
from ingest.readers.placement import Placement
from ingest.readers.tables.answers_table import AnswersTable, CellKey, TableAnswer
from ingest.readers.tables.choices import AS_IT_IS, Choices, Headings
from ingest.readers.tables.grid import Grid, WhereError
from ingest.readers.tables.layout import NO_COLUMN, Layout, Shape
from ingest.readers.tables.spelling import Spellers
from ingest.readers.tables.stating import MEDIAN_ALONE
from ingest.readers.tables.table_lines import check_answers, say_skipped
from ingest.readers.tables.truths_table import Cells, Kind
from udfs.levels import FEWEST_LEVELS
from warehouse.errors import StudyError
from warehouse.files import is_litter
from warehouse.options import MAIN_ARM
from warehouse.study.registries import Model, Quantity
from warehouse.study.sheets import Row, open_sheet
from warehouse.study.texts import table_text
from warehouse.terminal import counted, shown, some

_OUTPUT = ("output_type", "output_type_id", "value")
Say = Callable[[str], None]


def is_hub(path: Path) -> bool:
    return path.is_dir() and output_folder(path).is_dir()


class HubTable(AnswersTable):
    """One file of forecasts. Its folder names the model, and its task ids name the quantity."""

    on_repeats = "Delete one of the rows."

    def __init__(
        self, path: Path, spellers: Spellers, placement: Placement, choices: Choices = AS_IT_IS
    ) -> None:
        super().__init__(path, spellers, placement, {}, choices)
        self.columns = sorted(set(self.sheet.columns) - {*_OUTPUT, "model_id"})
        self.others = []
        self.questions: dict[str, Task] = {}
        self.left_out: set[CellKey] = set()

    @cached_property
    def tasks(self) -> Tasks:
        """Those of this file alone. A hub sets its own, once it has read every file's header."""
        return Tasks(self.columns, (), HubConfig(), self.placement.study.ids[Quantity])

    def _read_layout(self, headings: Headings) -> Layout:
        """The text is read again later, since a whole hub's would not fit in memory."""
        sheet = replace(open_sheet(self.path, _OUTPUT), text="", numeric=["value"])
        sheet.check_columns((), allow_others=True)
        ours = {
            "quantile": "output_type_id",
            **dict.fromkeys(("run_index", "persona_id", "asked_at"), NO_COLUMN),
        }
        ours |= {name: name for name in ("value", *self._factors)}
        if "asked_at" in sheet.columns:
            ours["asked_at"] = "asked_at"
        return Layout(sheet, Shape.LONG, {name: [theirs] for name, theirs in ours.items()}, {})

    def all_rows(self) -> Grid:
        given = {n: t for n, t in self.choices.constants.items() if n not in self.sheet.columns}
        return Grid(replace(self.sheet, text=table_text(self.path)), given)

    @cached_property
    def grid(self) -> Grid:
        grid = self.all_rows()
        self._keep_lone_medians(grid)
        self._skip_unlisted_options(grid)
        self._skip_other_types(grid)
        levels = grid.counts("output_type_id", self._not_options(grid))
        if not any(re.fullmatch(r"[2-9]\d*|1\d+", plain(text)) for text in levels):  # not percent
            ends = {text: n for text, n in levels.items() if plain(text) in ("0", "1")}
            self.skip(grid, "output_type_id", ends, "at the level 0 or 1")
        if self.choices.where:
            grid.keep(self.choices.where, self._for_where(grid))
        return grid

    def _keep_lone_medians(self, grid: Grid) -> None:
        """A median is a point, where its model gives the task no quantiles."""
        kind, task = grid["output_type"], grid.listed(self.key_columns())
        grid.run(
            f"""
            update cells set {kind} = 'quantile', {grid["output_type_id"]} = ?
            where lower({kind}) = 'median' and line not in (
                select line from cells
                semi join (from cells where lower({kind}) = 'quantile') using ({task})
            )
            """,
            MEDIAN_ALONE,
        )

    def _skip_unlisted_options(self, grid: Grid) -> None:
        """A `pmf` counts where tasks.json lists its options."""
        is_pmf, columns = f"not {self._not_options(grid)}", self.key_columns()
        rows = grid.distinct(columns, is_pmf)
        if lines := [r.line for r in rows if not self.tasks.options_of(self.tasks.of(r.cells))]:
            query = f"""
                delete from cells where {is_pmf} and line in (
                    select line from cells
                    semi join (from cells where line in (select unnest(?)))
                    using ({grid.listed(columns)})
                )
            """
            self.skipped["pmf"] += grid.run(query, lines)[0][0]

    def _not_options(self, grid: Grid) -> str:
        return f"(lower({grid['output_type']}) != 'pmf')"

    def _option_in(self, row: Row) -> str:
        return row.cells["output_type_id"]

    def _level(self, row: Row) -> int:
        is_option = row.cells["output_type"].lower() == "pmf"
        return self._place_of_option(row) if is_option else super()._level(row)

    def _for_where(self, grid: Grid) -> dict[str, str]:
        """Give the task ids in the hub's own spelling, so that a condition means one thing."""

        def spelled(name: str) -> str:
            text = grid.derive([name], lambda r: self.tasks.value(name, r.cells[name]), "varchar")
            return f"try_cast({text} as double)" if name == HORIZON else f"nullif({text}, '')"

        model = grid.derive([NO_COLUMN], lambda _: self.path.parent.name, "varchar")
        return {name: spelled(name) for name in self.tasks.names} | {"model_id": model}

    def telling_columns(self, names: set[str]) -> list[str]:
        """Return the further columns without which some forecasts could not be told apart."""
        if not (further := [name for name in self.columns if name not in names]):
            return []
        grid = self.all_rows()
        key = grid.listed([*names, "output_type", "output_type_id"])
        query = f"""
            select count(distinct row({key}, {{0}})) > count(distinct row({key}))
                and count(distinct {{0}}) * {FEWEST_LEVELS} <= count(*)
            from cells where lower({grid["output_type"]}) = 'quantile'
        """
        return [name for name in further if grid.run(query.format(grid[name]))[0][0]]

    def key_columns(self) -> list[str]:
        read = {*self.tasks.names, *self.tasks.names_in_ids, *TARGET_DATES}
        return [*(name for name in self.columns if name in read), *self._factors]

    def task(self, row: Row) -> Task:
        """Return the row's cells as they are written."""
        given = ((name, row.cells.get(name, "")) for name in self.columns)
        return tuple((name, text) for name, text in given if text not in ("", "NA"))

    def cell(self, row: Row) -> CellKey:
        task = self.tasks.of(row.cells)
        key = self.spelled(row, Quantity, self.tasks.id_of(task, self.task(row)))
        # A target date finds the truth, even where it is no task id since some teams lack it.
        dates = {name: plain(row.cells.get(name, "")) for name in TARGET_DATES}
        known = {name: text for name, text in dates.items() if is_date(text)} | dict(task)
        self.questions.setdefault(key, tuple(sorted(known.items())))
        if key not in self._kinds and (listed := self.tasks.options_of(task)):
            own = self.placement.study.quantity_of(key)
            self._kinds[key] = Kind(own.kind, own.option_names) if own and own.options else listed
        model = self.spelled(row, Model, self.path.parent.name)
        return self.placed(row, MAIN_ARM), model, key

    def answers(self) -> Iterator[TableAnswer]:
        return (answer for answer in super().answers() if answer.cell not in self.left_out)

    def groups(self) -> Cells:
        group = self.choices.constants.get("group")
        return {key: {"group": group} for key, _ in self.first_lines if group}

    def registry_cells(self) -> Cells:
        return {
            key: describe(self.tasks.of(dict(task))) | self.kind_of(key).cells
            for key, task in self.questions.items()
        }


class Hub:
    """A hub's files. One that cannot be read is skipped, since it is not the user's to mend."""

    def __init__(
        self, path: Path, spellers: Spellers, placement: Placement, choices: Choices, say: Say
    ) -> None:
        self.path, self._config = path.resolve(), read_config(path)
        self._faults: dict[Path, str] = {}
        self.tables: list[HubTable] = []
        folder = output_folder(self.path)
        files = [f for f in folder.glob("*/*") if not is_litter(f.relative_to(folder))]
        for file in shown(sorted(files, key=_precedence), len(files), "Opening", "files"):
            if file.suffix.lower() in FORMATS:
                with self._skipping(file):
                    self.tables.append(HubTable(file, spellers, placement, choices))
        if self.tables:
            choices.check(self.tables[0].sheet, ["group", *placement.study.factors])
        columns = {name for table in self.tables for name in table.columns}
        self.tasks = Tasks(self._task_ids(), columns, self._config, placement.study.ids[Quantity])
        self.target_data = TargetData(self.path / "target-data", self.tasks, self._config)
        for table in shown(self.tables, len(self.tables), "Reading", "files"):
            table.tasks = self.tasks
            with self._skipping(table.path):
                check_answers(table, say)
            table.release()
        self.tables = [table for table in self.tables if table.path not in self._faults]
        self._report(folder, choices, say)

    @contextmanager
    def _skipping(self, file: Path) -> Iterator[None]:
        try:
            yield
        except WhereError:
            raise
        except StudyError as error:
            self._faults[file] = error.message.replace(" Nothing was imported.", "")

    def _task_ids(self) -> set[str]:
        columns = [{*table.columns} for table in self.tables] or [set()]
        names = {*self._config.values} or set.intersection(*columns)
        names |= {name for task, _ in self._config.with_options for name in task if task[name]}
        names = {
            name for name in names if not re.fullmatch(r"unnamed:_\d+|__index_level_\d+__", name)
        }
        further: set[str] = set()
        for table in self.tables:
            with self._skipping(table.path):
                further.update(table.telling_columns(names))
        return names | further

    def _report(self, folder: Path, choices: Choices, say: Say) -> None:
        faults = "".join(f"\n  {fault}" for fault in some(list(self._faults.values()), 5))
        if not any(table.n_answers for table in self.tables):
            meeting = " that meet --where" if choices.where else ""
            lack = f"no CSV, Parquet or Arrow file with quantiles, medians or a pmf{meeting}"
            raise StudyError(f"{folder} holds {lack}.{faults}")
        say_skipped(sum((table.skipped for table in self.tables), Counter()), say)
        if faults:
            files = counted(len(self._faults), "file")
            say(f"Warning: skipped {files} that cannot be read:{faults}")

    @cached_property
    def questions(self) -> dict[str, Task]:
        """The tasks that were read, each with a target date if any team gave one."""
        pairs = (pair for table in self.tables for pair in table.questions.items())
        return dict(sorted(pairs, key=lambda pair: len(pair[1])))

    def truths(self) -> dict[str, Truth]:
        return self.target_data.truths(self.questions, self.tasks.held.values())


def _precedence(file: Path) -> tuple[Path, bool, str]:
    """A submission is named `ROUND-MODEL`, and comes before a twin such as `ROUND-MODEL-RETRO`."""
    return file.parent, not file.stem.endswith(f"-{file.parent.name}"), file.name
