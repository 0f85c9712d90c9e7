"""Spell an imported id as the study does, whatever its case or its Unicode form."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Renamable, check_id
from warehouse.study.registries.fields import fold, is_total
from warehouse.study.sheets import Row, Sheet

Spellers = Mapping[type[Renamable], Callable[[str], str]]


def spellers_of(study: StudyFolder, stored: Collection[str]) -> Spellers:
    """Return a speller for each kind of id. It prefers `stored` ones, by which lines are known."""
    return {kind: _speller(ids, stored) for kind, ids in study.ids.items()}


def _speller(registered: Iterable[str], stored: Collection[str]) -> Callable[[str], str]:
    names = sorted(registered, key=lambda name: name not in stored)[::-1]
    same_form = {name.casefold(): name for name in names if name in stored}
    any_form = {fold(name): name for name in names}
    return lambda name: same_form.get(name.casefold()) or any_form.setdefault(fold(name), name)


def read_id(
    sheet: Sheet, row: Row, columns: Sequence[str], kind: type[Renamable], spellers: Spellers
) -> str:
    """Read the id that these cells make together."""
    parts = [row.cells[name] for name in columns]
    if not any(parts):
        if label := next(filter(is_total, row.cells.values()), None):
            raise sheet.error(row, f"{label!r} looks like a total of other rows. Delete the row.")
        raise sheet.error(row, f"{columns[0]} is empty. Fill it in, or delete the row.")
    return spell_id(sheet, row, "/".join(parts), kind, spellers)


def spell_id(sheet: Sheet, row: Row, name: str, kind: type[Renamable], spellers: Spellers) -> str:
    try:
        return spellers[kind](check_id(name))
    except ValueError as error:
        raise sheet.error(row, f"{kind.key[0]} {error}.") from None
