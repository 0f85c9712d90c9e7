"""Refuse an import that would answer a slot twice, or put unlike answers in one cell."""

from ingest.storage.kinds import refuse_other_kinds
from ingest.storage.store import Connection
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history
from warehouse.study.registries import Model, Persona, Quantity

_CELL = "arm, model_id, quantity_id"
_ANSWERS = """
    select
        import_id, line_number, line_hash, prompt_hash, origin, source,
        coalesce(personas.present, persona_id) as persona,
        coalesce('the persona ' || persona, 'run ' || run_index) as slot,
        coalesce(persona, '') as persona_key,
        arms.present as arm,
        coalesce(models.present, model_id) as model_id,
        coalesce(quantities.present, quantity_id) as quantity_id,
        list_contains($new::integer[], import_id) as is_new
    from raw.responses
    inner join raw.active_imports using (import_id)
    left join renamed as arms on arms.kind = 'arm' and arms.former = condition
    left join renamed as models on models.kind = 'model_id' and models.former = model_id
    left join renamed as quantities
        on quantities.kind = 'quantity_id' and quantities.former = quantity_id
    left join renamed as personas on personas.kind = 'persona_id' and personas.former = persona_id
    where is_answered
"""
_CONFLICT = """
    with answers as not materialized ({answers}),
    clashes as (
        select {group} from answers group by all
        having min(hash({differs})) filter ({differs} is not null)
            != max(hash({differs})) filter ({differs} is not null) and bool_or({is_checked})
        order by all limit 1
    )
    select {cell}, slot, source, line_number, {differs}
    from answers semi join clashes using ({group})
    where {differs} is not null
    order by is_new, import_id, line_number
"""
# In each group of rows, something may not differ. It is checked where a row meets the condition.
_RULES = (
    (
        f"{_CELL}, slot",
        "line_hash",
        "is_new and origin != 'elicit'",
        "would refill {slot} of {cell}, answered at",
    ),
    (
        _CELL,
        "(persona is null)",
        "is_new",
        "would mix answers with and without a persona_id in {cell}; the other sort is at",
    ),
    (
        f"{_CELL}, persona_key",
        "prompt_hash",
        "is_new",
        "would mix two prompts in {cell}; the other prompt is at",
    ),
)


def refuse_conflicts(connection: Connection, study: StudyFolder, import_ids: list[int]) -> None:
    """Check these imports against all that count. Paid answers may meet in a slot, and are kept."""
    refuse_other_kinds(connection, study)
    renamed = [
        {"kind": kind.key[0], "former": former, "present": present}
        for kind in (Model, Quantity, Persona)
        for former, present in study.ids[kind].items()
        if former != present
    ]
    history = read_history(connection)
    arm_of = study.with_history(history).design.arm_of
    renamed += [
        {"kind": "arm", "former": text, "present": arm_of(text)} for text in history.conditions
    ]
    import pyarrow as pa

    schema = pa.schema(dict.fromkeys(("kind", "former", "present"), pa.string()))
    connection.register("renamed", pa.Table.from_pylist(renamed, schema))
    for group, differs, is_checked, problem in _RULES:
        query = _CONFLICT.format(
            answers=_ANSWERS, cell=_CELL, group=group, differs=differs, is_checked=is_checked
        )
        if rows := connection.execute(query, {"new": import_ids}).fetchall():
            *_, earlier, earlier_line, first = rows[0]
            arm, model, quantity, slot, later, line, _ = next(r for r in rows if r[-1] != first)
            what = problem.format(slot=slot, cell=f"{model} on {quantity} in arm {arm}")
            raise StudyError(
                f"{later}, line {line}: {what} {earlier}, line {earlier_line}. Nothing was "
                "imported. Keep both with --arm NEW_NAME, or withdraw the earlier one with "
                "`beliefs import --retract SOURCE`."
            )
