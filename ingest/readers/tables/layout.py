"""Tell from its header what a table holds: some kind of answer, replies, or truths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from ingest.readers.tables import shapes
from ingest.readers.tables.choices import Choices, Headings
from ingest.readers.tables.headings import level_headings, read_levels
from udfs.levels import FEWEST_LEVELS, INTERVAL_KEYS, MOST_LEVELS, POINT_KEY
from udfs.options import PICK_KEY
from udfs.patterns import OPTION_KEY
from warehouse.errors import StudyError
from warehouse.study.sheets import LackingColumnsError, Sheet, find_sheet, read_table

_IDS = ("model_id", "quantity_id")
_OPTIONAL = ("run_index", "persona_id", "arm", "asked_at", "true_value", "resolved_on", "group")
_LONG = ("quantile", "value")
_CHANCES = ("probability", "percent")
_ESTIMATES = (POINT_KEY, *INTERVAL_KEYS)
_OF_REPLIES = ("reply", "finish_reason", "confidence")
_OF_TRUTHS = ("quantity_id", "true_value", "resolved_on", "true_value_source")
# A user's own headings may be like these.
_NOT_MISSPELT = {"group", "persona_id", "round", "resolved_on", "finish_reason", POINT_KEY}


NO_COLUMN = " none"  # no heading is spelled so


class Shape(Enum):
    WIDE = auto()
    LONG = auto()
    ESTIMATES = auto()  # points, intervals or both
    EVENTS = auto()
    OPTIONS = auto()  # a row for each option, with its chance
    PICKS = auto()
    REPLIES = auto()
    TRUTHS = auto()


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    shape: Shape
    headings: Headings  # for each column of ours that this shape can have
    levels: dict[str, int]  # of a wide table's columns

    def __getitem__(self, ours: str) -> str:
        return self.headings[ours][0]

    @property
    def used(self) -> set[str]:
        return {name for names in self.headings.values() for name in names} | self.levels.keys()

    @property
    def others(self) -> list[str]:
        return [name for name in self.sheet.columns if name not in self.used]


def read_layout(path: Path, mapped: Headings, factors: Sequence[str], choices: Choices) -> Layout:
    return read_table(
        path, lambda text: _layout(path, text, mapped, factors, choices), choices.sheet
    )


def _layout(
    path: Path, text: str, mapped: Headings, factors: Sequence[str], choices: Choices
) -> Layout:
    ours = (*_IDS, *_OPTIONAL, *factors, *_LONG, *_CHANCES, *_ESTIMATES, *_OF_REPLIES)
    ours += (OPTION_KEY, PICK_KEY, "true_value_source")
    headings: dict[str, Sequence[str]] = {name: [name] for name in ours}
    headings |= mapped
    shapes.refuse_survey_export(path, text)
    try:
        sheet = _find_header(path, text, headings, mapped, choices).without(choices.passed_over)
        shape, levels = _find_shape(sheet, headings, mapped, factors, choices)
    except LackingColumnsError:
        shapes.refuse_row_per_respondent(path, text)
        if "quantile" not in mapped:
            shapes.refuse_file_of_a_hub(path, text)
        raise
    if headings["persona_id"][0] in sheet.columns and "group" in sheet.columns:
        headings["group"] = mapped.get("group", [NO_COLUMN])  # it is a trait of the persona
    own = _own_columns(shape, sheet, headings, mapped)
    names = _OF_TRUTHS if shape is Shape.TRUTHS else (*_IDS, *_OPTIONAL, *factors, *own)
    for name, theirs in mapped.items():
        if (name not in names and theirs[0] not in levels) or (theirs[1:] and name not in _IDS):
            raise StudyError(
                f"--column {name} does not apply to {path}. Map one heading to each of "
                f"{', '.join(names)} or a level such as p05. An id may be made of several."
            )
    numbers = [name for name in own if name in ("value", *_ESTIMATES)]
    numeric = [*levels, *(headings[name][0] for name in ("true_value", *numbers))]
    layout = Layout(replace(sheet, numeric=numeric), shape, {n: headings[n] for n in names}, levels)
    sheet.check_columns(layout.used - _NOT_MISSPELT - set(choices.constants), allow_others=True)
    choices.check(sheet, [name for n in names for name in headings[n]])
    return layout


def _own_columns(shape: Shape, sheet: Sheet, headings: Headings, mapped: Headings) -> Sequence[str]:
    """Return our names for the columns that hold the answer, other than a wide table's."""
    if shape in (Shape.EVENTS, Shape.OPTIONS):
        is_percent = "percent" in mapped or headings["probability"][0] not in sheet.columns
        chance = "percent" if is_percent else "probability"
        return [chance] if shape is Shape.EVENTS else [OPTION_KEY, chance]
    if shape is Shape.ESTIMATES:
        ends = [name for name in INTERVAL_KEYS if headings[name][0] in sheet.columns]
        if len(ends) == 1:
            raise StudyError(
                f"{sheet.path}, line {sheet.header_line}: an interval needs both lower and upper, "
                f"but the header has only {ends[0]}. Map the other with --column, or rename this."
            )
        return [*_ESTIMATES, "confidence"] if ends else [POINT_KEY]
    own = {Shape.LONG: _LONG, Shape.REPLIES: _OF_REPLIES, Shape.PICKS: (PICK_KEY,)}
    return own.get(shape, ())


def _find_header(
    path: Path, text: str, headings: Headings, mapped: Headings, choices: Choices
) -> Sheet:
    def having(*ours: str) -> Sheet:
        names = dict.fromkeys(name for each in (*ours, *mapped) for name in headings[each])
        return find_sheet(path, text, [name for name in names if name not in choices.constants])

    try:
        return having(*_IDS)
    except LackingColumnsError as lacking:
        advice = (
            "If it calls them otherwise, say so, as in --column model_id=respondent. If all rows "
            "are one respondent's, add --set model_id=NAME."
        )
        error = LackingColumnsError(f"{lacking.message} {advice}")
    try:
        sheet = having("quantity_id", "true_value")
    except LackingColumnsError:
        raise error from None
    answers = {headings[name][0] for name in ("quantile", *_CHANCES, POINT_KEY, PICK_KEY, "reply")}
    answers.update(level_headings(sheet.columns))
    if answers & {*sheet.columns} or level_headings(mapped):
        raise error
    return sheet


def _find_shape(
    sheet: Sheet, headings: Headings, mapped: Headings, factors: Sequence[str], choices: Choices
) -> tuple[Shape, dict[str, int]]:
    """Return also the level of each column of a wide table.

    What --column names decides. Otherwise quantiles come first, and the text of replies last.
    """
    place, columns = f"{sheet.path}, line {sheet.header_line}", [*sheet.columns, *choices.constants]
    if headings["model_id"][0] not in columns:
        return Shape.TRUTHS, {}
    taken = {name for names in mapped.values() for name in names}
    ours = {name: name for name in sheet.columns if name not in taken}
    ours |= {name: theirs[0] for name, theirs in mapped.items()}
    names = level_headings(ours)
    if "reply" in mapped:
        return Shape.REPLIES, {}
    if PICK_KEY in mapped:
        return Shape.PICKS, {}
    if mapped.keys() & {*_ESTIMATES}:
        return Shape.ESTIMATES, {}
    if len(names) < FEWEST_LEVELS or mapped.keys() & {*_CHANCES}:
        if all(headings[name][0] in columns for name in _LONG):
            return Shape.LONG, {}
        if ours.keys() & {*_CHANCES}:
            return Shape.OPTIONS if OPTION_KEY in ours.keys() - factors else Shape.EVENTS, {}
        if PICK_KEY in ours.keys() - factors:
            return Shape.PICKS, {}
        if (ours.keys() - factors) & {*_ESTIMATES}:
            return Shape.ESTIMATES, {}
        if "reply" in ours.keys() - factors:
            return Shape.REPLIES, {}
    try:
        levels = {ours[name]: level for name, level in read_levels(names).items()}
    except ValueError as error:
        raise StudyError(f"{place}: {error}.") from None
    if len(set(levels.values())) < len(levels):
        raise StudyError(f"{place}: two of {', '.join(levels)} are one level. Delete one.")
    if not FEWEST_LEVELS <= len(levels) <= MOST_LEVELS:
        raise LackingColumnsError(
            f"{place}: the header has {len(levels)} columns of quantiles. It needs "
            f"{FEWEST_LEVELS} to {MOST_LEVELS}, such as p05, p50 and p95, or the two columns "
            "quantile and value, or a column point, or lower and upper, or reply, or for events a "
            "column probability or percent, or for options that and a column option, or a column "
            "pick. --column p05=low maps a heading of your own."
        )
    return Shape.WIDE, levels
