"""Read the traits of personas. They are text, and those that are numbers also have an order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from warehouse.study.registries import Persona
from warehouse.study.sheets import Row, Sheet, is_blank, is_number, readings_of

OTHER_MARKS = str.maketrans(",.", ".,")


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
    """Undo a spreadsheet's decimal commas, so that a prompt is the same wherever it was saved.

    52.000,5 becomes 52,000.5. A number that nothing in the file settles, as 52.000, is refused.
    """
    if sheet.decimal_marks == {","}:
        numbers = {trait: row.cells[trait].translate(OTHER_MARKS) for trait in sheet.numeric}
        return Row(row.line, row.cells | numbers)
    if not sheet.decimal_marks:
        for trait in sheet.numeric:
            sheet.number(row, trait)
    return row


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
