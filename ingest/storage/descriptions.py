"""Note what each quantity was when it was answered, so that a later edit cannot relabel answers."""

import json
from collections.abc import Iterator
from string import Template
from typing import Any

from ingest.storage.store import Connection, append
from warehouse.options import MAIN_ARM
from warehouse.study import templates
from warehouse.study.contexts import CONTEXT
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ROUND, read_history
from warehouse.study.registries import Context, Quantity

# Import, quantity, field, text, and the condition, for text that may differ by round.
Note = tuple[int, str, str, str | None, str | None]
_ELICITED = """
    select
        import_id, quantity_id, condition, any_value(record),
        bool_or(prompt_hash in (
            select prompt_hash from raw.responses inner join raw.imports using (import_id)
            where origin != 'elicit' and prompt_hash is not null
        ))
    from raw.responses inner join raw.imports using (import_id)
    anti join raw.descriptions using (import_id, quantity_id)
    where origin = 'elicit' group by all
"""
_IMPORTED = """
    with answered as (
        select import_id, quantity_id, list(distinct condition) as conditions
        from raw.responses group by all
    ),
    described as (
        select import_id, quantity_id, list([field, condition]) as noted
        from raw.descriptions group by all
    )
    select import_id, quantity_id, conditions, coalesce(noted, [])
    from answered inner join raw.imports using (import_id)
    left join described using (import_id, quantity_id)
    where origin != 'elicit'
"""


def note_descriptions(connection: Connection, study: StudyFolder) -> None:
    """Note the words that an elicited answer was asked with, or an imported one first seen with."""
    study = study.with_history(read_history(connection))
    notes: list[Note] = []
    for number, key, condition, record, is_imported in connection.sql(_ELICITED).fetchall():
        if quantity := study.quantity_of(key):
            told = _as_told(study, quantity, fields := json.loads(record), is_imported)
            notes += [(number, key, *each, None) for each in told]
            notes += [(number, key, *each, condition) for each in fields.get(CONTEXT, {}).items()]
    for number, key, conditions, noted in connection.sql(_IMPORTED).fetchall():
        notes += [
            (number, key, field, text, condition)
            for field, text, condition in _as_it_stands(study, study.quantity_of(key), conditions)
            if [field, condition] not in noted and text not in ("", key)  # as --register has it
        ]
    columns = ("import_id", "quantity_id", "field", "text", "condition")
    rows = [dict(zip(columns, note, strict=True)) for note in dict.fromkeys(notes)]
    append(connection, "descriptions", rows)


def _as_it_stands(
    study: StudyFolder, quantity: Quantity | None, conditions: list[str]
) -> Iterator[tuple[str, str, str | None]]:
    if not quantity:
        return
    yield from ((field, text, None) for field, text in quantity.description.items())
    if study.read(Context):
        for condition in sorted(conditions):
            name = study.design.present(json.loads(condition)).get(ROUND)
            yield from ((*each, condition) for each in study.contexts.of(quantity.id, name).items())


def _as_told(
    study: StudyFolder, quantity: Quantity, record: dict[str, Any], has_imported_prompt: bool
) -> Iterator[tuple[str, str | None]]:
    """Yield what a model was told. Format 1 kept only the prompt, so what that lacks is unknown."""
    if "quantity" in record:
        yield from record["quantity"].items()
        return
    sent = Template(templates.template_of(study, study.arms[MAIN_ARM])).get_identifiers()
    prompt = " ".join(record["prompt"].split())
    for field, text in quantity.description.items():
        is_lost = field in sent and " ".join(text.split()) not in prompt and not has_imported_prompt
        yield field, None if is_lost else text
