"""Refuse an import that would answer a slot twice, or put two prompts in a cell."""

from ingest.storage.kinds import refuse_other_kinds
from ingest.storage.store import Connection
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history
from warehouse.study.registries import Model, Quantity

_CELL = "arm, model_id, quantity_id"
_ANSWERS = """
    select
        import_id, line_number, run_index, line_hash, prompt_hash, origin, source,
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
    select {cell}, run_index, source, line_number, {differs}
    from answers semi join clashes using ({group})
    where {differs} is not null
    order by is_new, import_id, line_number
"""


def refuse_conflicts(connection: Connection, study: StudyFolder, import_ids: list[int]) -> None:
    """Elicited answers may meet in a slot: they were paid for, and get further slots."""
    refuse_other_kinds(connection, study)
    renamed = [
        {"kind": kind.key[0], "former": former, "present": present}
        for kind in (Model, Quantity)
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
    for group, differs, is_checked, problem in (
        (
            f"{_CELL}, run_index",
            "line_hash",
            "is_new and origin != 'elicit'",
            "would refill run {run} of {cell}, answered at",
        ),
        (_CELL, "prompt_hash", "is_new", "would mix two prompts in {cell}; the other prompt is at"),
    ):
        query = _CONFLICT.format(
            answers=_ANSWERS, cell=_CELL, group=group, differs=differs, is_checked=is_checked
        )
        if rows := connection.execute(query, {"new": import_ids}).fetchall():
            *_, earlier, earlier_line, first = rows[0]
            arm, model, quantity, run, later, line, _ = next(r for r in rows if r[-1] != first)
            what = problem.format(run=run, cell=f"{model} on {quantity} in arm {arm}")
            raise StudyError(
                f"{later}, line {line}: {what} {earlier}, line {earlier_line}. Nothing was "
                "imported. Keep both with --arm NEW_NAME, or withdraw the earlier one with "
                "`beliefs import --retract SOURCE`."
            )
