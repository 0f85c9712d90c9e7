"""Read the traits of personas. They are text, and those that are numbers also have an order."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

from warehouse.study.registries import Persona
from warehouse.study.sheets import Row, Sheet, is_blank, is_number, readings_of

OTHER_MARKS = str.maketrans(",.", ".,")
_MISSING = ("NA", "NaN", "#N/A")  # as R, pandas and Excel write it. "None" may be a trait.


def with_numeric_traits(sheet: Sheet, rows: Sequence[Row], traits: Sequence[str]) -> Sheet:
    """Note the traits that hold nothing but numbers, in a file that may have decimal commas."""
    numeric = [
        trait
        for trait in traits
        if sheet.separator != ","
        and all(is_blank(row.cells[trait]) or is_number(row.cells[trait]) for row in rows)
    ]
    examples = {row.cells[trait] for trait in numeric for row in rows}
    return replace(sheet, numeric=numeric, examples=examples)


def respelled(sheet: Sheet, row: Row) -> Row:
    """Spell a persona's cells so that its prompt is the same, whichever program saved them.

    NA becomes an empty cell, é one character, and 52.000,5 becomes 52,000.5. A number that nothing
    in the file settles, as 52.000, is refused.
    """
    cells = {
        name: "" if text in _MISSING else unicodedata.normalize("NFC", text)
        for name, text in row.cells.items()
    }
    for trait in sheet.numeric:
        if sheet.decimal_marks == {","}:
            cells[trait] = cells[trait].translate(OTHER_MARKS)
        elif not sheet.decimal_marks:
            sheet.number(row, trait)
    return Row(row.line, cells)


def numeric_traits(personas: Sequence[Persona]) -> list[dict[str, float]]:
    """Return each persona's values of the traits that are numbers for all who have them."""
    numbers: list[dict[str, float]] = [{} for _ in personas]
    for trait in personas[0].labels if personas else ():
        texts = [persona.labels.get(trait) or "" for persona in personas]
        values = _read_alike({text: readings_of(text) for text in {*texts} if not is_blank(text)})
        for found, text in zip(numbers, texts, strict=True):
            if text in values:
                found[trait] = values[text]
    return numbers


def _read_alike(readings: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Read all texts with one decimal mark, the point if it fits, or else none of them."""
    for mark in ".,":
        if all(mark in by_mark for by_mark in readings.values()):
            return {text: by_mark[mark] for text, by_mark in readings.items()}
    return {}
