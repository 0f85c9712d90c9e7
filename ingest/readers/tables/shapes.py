"""Recognise the shapes of table that have to be reshaped before they can be imported."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from ingest.readers.tables.headings import level_headings
from udfs.levels import FEWEST_LEVELS
from warehouse.errors import StudyError
from warehouse.study.registries import Persona, Renamable
from warehouse.study.registries.fields import is_total
from warehouse.study.sheets import LackingColumnsError, column_name

_QUERY = 'docs/imports.md has a query for that, under "Other shapes".'
UPDATES = (
    "They look like dated updates of one forecast. Keep only the latest before the question was "
    f"resolved, or make each date a round. {_QUERY}"
)
_HEAD = 200_000  # characters, in which the header is looked for


def refuse_survey_export(path: Path, text: str) -> None:
    if '{""ImportId""' in text[:_HEAD] or '{"ImportId"' in text[:_HEAD]:
        raise StudyError(
            f"{path} is a Qualtrics export, with two more rows of headings under the first. Drop "
            f"those, and give each respondent a row for each question. {_QUERY}"
        )


def refuse_file_of_a_hub(path: Path, text: str) -> None:
    """Explain why a table lacks columns, if it is one file of a hub."""
    if "output_type_id" in text[:_HEAD].partition("\n")[0]:
        raise StudyError(
            f"{path} is in a hub's format. Import the hub's folder, or map its columns, as in "
            "--column quantile=output_type_id --column quantity_id=location+horizon, with "
            "--set model_id=NAME if it names no model."
        )


def refuse_row_per_respondent(path: Path, text: str) -> None:
    """Explain why a table lacks columns, if its headings join questions and levels, as gdp_p05."""
    for number, line in enumerate(text[:_HEAD].split("\n")[:10], start=1):
        names = [column_name(cell.strip('" ')) for cell in re.split("[,;\t|]", line)]
        found = [name for name in names if _names_question_and_level(name)]
        if len(found) >= FEWEST_LEVELS:
            raise LackingColumnsError(
                f"{path}, line {number}: the table has a row per respondent, with the questions in "
                f"its headings ({found[0][:40]} to {found[-1][:40]}). It needs a row for each "
                f"respondent and question. {_QUERY}"
            )


def _names_question_and_level(name: str) -> bool:
    first, _, last = name.rpartition("_")
    is_level = re.fullmatch(r"[pq][\d.]{2,}|[\d.]+%", last) and level_headings([last])
    return bool(first and is_level)


def refuse_totals(
    path: Path, kind: type[Renamable], new: Collection[str], registered: Collection[str]
) -> None:
    """Refuse a new id that labels a total of other rows, as `Total` and `Alice Total` do."""
    ids = {*new, *registered}
    for name in new:
        first, _, last = name.rpartition(" ")
        label = last if first in ids else name
        if is_total(label):
            way = "change its id" if kind is Persona else f"type it into {kind.file_name()}"
            raise StudyError(
                f"{path}: the {kind.key[0]} {name!r} looks like a total of other rows. Nothing was "
                f"imported. Delete its rows or, if it is real, {way}."
            )


def are_dates(columns: Iterable[str]) -> bool:
    """Whether the headings say that a column is when an answer was given."""
    when = (
        "(forecast|answer|submission|origin|reference)_?(date|time)|date|time(stamp)?|.*ed_(at|on)"
    )
    return any(re.fullmatch(when, name) for name in columns)
