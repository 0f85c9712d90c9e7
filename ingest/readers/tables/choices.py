"""What the command line says about reading a table: `--column`, `--set` and the like."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from warehouse.errors import StudyError
from warehouse.study.sheets import Sheet, column_name

Headings = Mapping[str, Sequence[str]]  # our name for a column, and the file's own


@dataclass(frozen=True)
class Choices:
    constants: Mapping[str, str] = field(default_factory=dict)  # by column
    where: str | None = None
    sheet: str | None = None  # of a workbook
    passed_over: Collection[str] = ()  # columns that are read as tables of their own

    def check(self, sheet: Sheet, usable: Collection[str]) -> None:
        """Refuse a constant that would replace a file's own cells, or that nothing would read."""
        for name in self.constants:
            if name in sheet.columns:
                raise StudyError(f"--set {name}: {sheet.path} has that column. Leave one out.")
            if name not in usable:
                raise StudyError(
                    f"--set {name} does not apply to {sheet.path}. It can fill {', '.join(usable)}."
                )


AS_IT_IS = Choices()


def read_headings(mappings: Sequence[str]) -> Headings:
    """Read the values of `--column OURS=THEIRS`."""
    headings: dict[str, list[str]] = {}
    for mapping in mappings:
        ours, _, theirs = map(column_name, mapping.partition("="))
        if not ours or not theirs:
            raise StudyError(f"--column {mapping}: write OURS=THEIRS, as in model_id=respondent.")
        parts = theirs.replace(",", "+").split("+") if ours.endswith("_id") else [theirs]
        headings.setdefault(ours, []).extend(part.strip("_") for part in parts)
    return headings


def read_constants(settings: Sequence[str]) -> dict[str, str]:
    """Read the values of `--set COLUMN=VALUE`."""
    constants: dict[str, str] = {}
    for setting in settings:
        column, _, text = map(str.strip, setting.partition("="))
        if not column or not text or constants.setdefault(column_name(column), text) != text:
            raise StudyError(f"--set {setting}: give each column one value, as in model_id=market.")
    return constants
