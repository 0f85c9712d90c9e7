"""Note what each quantity was when it was answered, so that a later edit cannot relabel answers."""

import json
from collections.abc import Iterator
from string import Template
from typing import Any

from ingest.storage.store import Connection, append
from warehouse.options import MAIN_ARM
from warehouse.study import templates
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Quantity

_ELICITED = """
    select
        import_id, quantity_id, any_value(record),
        bool_or(prompt_hash in (
            select prompt_hash from raw.responses inner join raw.imports using (import_id)
            where origin != 'elicit' and prompt_hash is not null
        ))
    from raw.responses inner join raw.imports using (import_id)
    anti join raw.descriptions using (import_id, quantity_id)
    where origin = 'elicit' group by all
"""
_IMPORTED = """
    select import_id, quantity_id, list(field) filter (field is not null)
    from (select distinct import_id, quantity_id from raw.responses)
    inner join raw.imports using (import_id)
    left join raw.descriptions using (import_id, quantity_id)
    where origin != 'elicit' group by all
"""


def note_descriptions(connection: Connection, study: StudyFolder) -> None:
    """An elicited answer has its own. For an imported one, the first words seen are its own."""
    quantities = {old: study.quantities[new] for old, new in study.ids[Quantity].items()}
    notes: list[tuple[int, str, str, str | None]] = []
    for number, key, record, has_imported_prompt in connection.sql(_ELICITED).fetchall():
        if key in quantities:
            told = _as_told(study, quantities[key], json.loads(record), has_imported_prompt)
            notes += [(number, key, *each) for each in told]
    for number, key, noted in connection.sql(_IMPORTED).fetchall():
        described = quantities[key].description if key in quantities else {}
        notes += [
            (number, key, field, text)
            for field, text in described.items()
            if field not in (noted or ()) and text not in ("", key)  # as --register leaves them
        ]
    columns = ("import_id", "quantity_id", "field", "text")
    append(connection, "descriptions", [dict(zip(columns, note, strict=True)) for note in notes])


def _as_told(
    study: StudyFolder, quantity: Quantity, record: dict[str, Any], has_imported_prompt: bool
) -> Iterator[tuple[str, str | None]]:
    """Format 1 kept only the prompt. What is not found in that had other words, now unknown."""
    if "quantity" in record:
        yield from record["quantity"].items()
        return
    sent = Template(templates.template_of(study, study.arms[MAIN_ARM])).get_identifiers()
    prompt = " ".join(record["prompt"].split())
    for field, text in quantity.description.items():
        is_lost = field in sent and " ".join(text.split()) not in prompt and not has_imported_prompt
        yield field, None if is_lost else text
