"""A hub's tasks: each is a question, whichever way a team spells its task ids' values."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta
from functools import cache, cached_property

from dateutil.relativedelta import relativedelta

from ingest.readers.hubs.config import HubConfig
from ingest.readers.tables.truths_table import Kind
from warehouse.study.registries import Quantity
from warehouse.study.registries.fields import fold

Task = tuple[tuple[str, str], ...]  # a forecast's task ids, by name
HORIZON = "horizon"
TARGET_DATES = ("target_end_date", "target_date", "date")
_ORIGINS = ("origin_date", "reference_date")  # from which a horizon counts
_FORECAST_DATES = (*_ORIGINS, "forecast_date", "nowcast_date")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@cache
def plain(text: str) -> str:
    """Drop what a program adds to a whole number or a date. NA is blank.

    >>> [plain(text) for text in ("1.0", "01", "2027-01-02 00:00:00.000", "NA")]
    ['1', '01', '2027-01-02', '']
    """
    found = re.fullmatch(r"(-?\d+)\.0*|(\d{4}-\d\d-\d\d)[ T]00:00[:.0]* ?(?:Z|UTC|\+[0:]+)?", text)
    return found[1] or found[2] if found else "" if text == "NA" else text


def by_value(text: str) -> str:
    """Return what all spellings of a value have in common."""
    return re.sub(r"^(-?)0+(?=\d+$)", r"\1", fold(plain(text)))


@cache
def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def spell(task: Iterable[tuple[str, str]]) -> str:
    return "/".join(f"{name}={text}" for name, text in task)


def _read_id(quantity_id: str) -> dict[str, str]:
    """Undo `spell`. Any other id gives nothing."""
    parts = re.split(r"(?:^|/)([^/=]+)=", quantity_id)
    return {} if parts[0] else dict(zip(parts[1::2], parts[2::2], strict=True))


class Tasks:
    """Names each task: by the id that the study has for it, or else in the hub's own spelling."""

    def __init__(
        self,
        names: Collection[str],
        columns: Collection[str],
        config: HubConfig,
        held: Collection[str],
    ) -> None:
        """`names` are the task ids, `columns` those of any file, and `held` the study's ids."""
        self.names, self._config = sorted(names), config
        self.forecast_names = {*_FORECAST_DATES, *config.round_ids} - {*TARGET_DATES}
        self._columns = {*names, *columns}
        self._held_ids = {fold(key): key for key in held}
        # Values that the hub lists apart stay apart. Others are spelled as first seen.
        self._texts = {(name, t): t for name, texts in config.values.items() for t in texts}
        self._spellings = {(name, by_value(t)): t for name, t in reversed(self._texts)}

    def value(self, name: str, text: str) -> str:
        if (name, text) not in self._texts:
            self._texts[name, text] = self._spellings.setdefault(
                (name, by_value(text)), plain(text)
            )
        return self._texts[name, text]

    def of(self, cells: Mapping[str, str]) -> Task:
        values = ((name, self.value(name, cells.get(name, ""))) for name in self.names)
        return tuple((name, text) for name, text in values if text)

    @cached_property
    def _with_options(self) -> list[tuple[dict[str, set[str]], Kind]]:
        return [
            ({name: set(map(by_value, texts)) for name, texts in values.items() if texts}, kind)
            for values, kind in self._config.with_options
        ]

    def options_of(self, task: Task) -> Kind | None:
        """Return the kind and the options that tasks.json gives a task, if it takes a `pmf`."""
        cells = dict(task)
        for values, kind in self._with_options:
            if all(by_value(cells.get(name, "")) in texts for name, texts in values.items()):
                return kind
        return None

    @cached_property
    def held(self) -> dict[str, Task]:
        """The study's quantities that are tasks of a hub like this one."""
        read = ((key, _read_id(key)) for key in self._held_ids.values())
        return {key: self.of(cells) for key, cells in read if cells and {*cells} <= self._columns}

    @cached_property
    def names_in_ids(self) -> set[str]:
        return {name for key in self.held for name in _read_id(key)}

    @cached_property
    def _held_keys(self) -> dict[Task, list[str]]:
        found: dict[Task, list[str]] = defaultdict(list)
        for key, task in self.held.items():
            found[task].append(key)
        return found

    @cached_property
    def _held_by_task(self) -> dict[Task, str]:
        """An id with a column that is now no task id is used only if that told nothing apart."""
        chosen = {}
        for task, keys in self._held_keys.items():
            exact = [key for key in keys if _read_id(key).keys() <= {*self.names}]
            if exact or len(keys) == 1:
                chosen[task] = spell(task) if spell(task) in keys else (exact or keys)[0]
        return chosen

    def twins(self, present: Mapping[str, str]) -> list[list[str]]:
        """Return the quantities that are one task, given the present id of each former one."""
        groups = (sorted({present[key] for key in keys}) for keys in self._held_keys.values())
        return [keys for keys in groups if len(keys) > 1]

    def id_of(self, task: Task, as_written: Task) -> str:
        """Return a task's id. The study may know it by all of a file's columns, as written."""
        held = self._held_ids.get(fold(spell(as_written))) or self._held_by_task.get(task)
        return held or spell(task)

    def forecast_dates(self, task: Task) -> Task:
        return tuple(pair for pair in task if pair[0] in self.forecast_names and is_date(pair[1]))

    def target_date(self, task: Task) -> str | None:
        """Return the date that a task is about: as stated, or from its origin and its horizon."""
        cells, made = dict(task), dict(self.forecast_dates(task))
        dates = {name: text for name, text in task if is_date(text) and name not in made}
        for name in (*TARGET_DATES, self._config.date_column or ""):
            # Alone beside a horizon, a mere `date` may as well be the origin.
            if name in dates and ("target" in name or made or HORIZON not in cells):
                return dates[name]
        if made and len(dates) == 1:
            return next(iter(dates.values()))
        units = {u for keys, u in self._config.time_units if keys.items() <= cells.items()}
        origins = [made[name] for name in _ORIGINS if name in made]
        if len(units) != 1 or not origins:
            return None
        try:
            return str(_later(date.fromisoformat(origins[0]), int(cells[HORIZON]), units.pop()))
        except (KeyError, OverflowError, ValueError):
            return None

    def family_of(self, task: Task) -> str:
        """Return the month of a task's forecast, or its series if it has no date.

        A bare `2027-01` would come back from a spreadsheet as a date.
        """
        dates = self._dates(task)
        return f"month={dates[0][1][:7]}" if dates else spell(series_of(task))

    def former_families(self, task: Task) -> tuple[str, str]:
        """Return what format 3 may have written as a task's family: its series, or its date."""
        return spell(series_of(task)), spell(self._dates(task)[:1])

    def _dates(self, task: Task) -> Task:
        return self.forecast_dates(task) or tuple(pair for pair in task if is_date(pair[1]))


def _later(origin: date, horizon: int, unit: str) -> date:
    """Count on in days, weeks or months. From the end of a month, months lead to another's end.

    >>> [str(_later(date(2027, 2, day), 1, "month")) for day in (1, 28)]
    ['2027-03-01', '2027-03-31']
    """
    is_end_of_month = (origin + timedelta(days=1)).day == 1
    steps: dict[str, timedelta] = {
        "day": timedelta(days=horizon),
        "week": timedelta(weeks=horizon),
        "month": relativedelta(months=horizon, day=31 if is_end_of_month else None),
    }
    return origin + steps[unit]


def name_of(quantity_id: str) -> str:
    """Return the name that an import gives a quantity of this id."""
    return describe(tuple(_read_id(quantity_id).items()))["name"]


def series_of(task: Task) -> Task:
    """Return the task ids other than dates and the horizon."""
    return tuple((name, text) for name, text in task if name != HORIZON and not is_date(text))


def describe(task: Task) -> dict[str, str]:
    """Return a name, and the task ids as labels, except any that could pass for our columns."""
    target = [text for name, text in task if name == "target"]
    rest = [f"{name.replace('_', ' ')} {text}" for name, text in task if name != "target"]
    labels = {name: text for name, text in task if Quantity.takes_label(name)}
    return {"name": ", ".join([*target, *rest])} | labels
