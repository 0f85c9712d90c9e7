"""Find the conversations that were left unfinished, so that no turn is bought twice."""

import json
from collections import defaultdict
from dataclasses import replace

from ingest.elicit.jobs import Job
from ingest.elicit.plan import Plan, PlannedCell
from ingest.storage.holdings import Slot, present_slot
from ingest.storage.opening import open_current
from ingest.storage.store import stream
from warehouse.study.folder import StudyFolder

Stored = dict[Slot, dict[str, str]]  # a cell's replies, by slot and by the conversation's hash
_EARLIER_TURNS = """
    select condition, model_id, quantity_id, record
    from raw.requests inner join raw.active_imports using (import_id)
    where origin = 'elicit' and contains(record, '"conversation_hash":')
    order by import_id, line_number
"""


def resume(study: StudyFolder, plan: Plan) -> None:
    """Give each planned slot the replies that its conversation has had."""
    wanted = {cell.key: set(cell.slots) for cell in plan.cells if cell.has_turns}
    if not wanted:
        return
    stored: dict[tuple[str, str, str], Stored] = defaultdict(dict)
    with open_current(study) as connection:
        for *cell_then, record in stream(connection, _EARLIER_TURNS):
            key, fields = study.present_cell(*cell_then), json.loads(record)
            slot = present_slot(study, fields["request_index"], fields.get("persona_id"))
            if slot in wanted.get(key, ()):
                stored[key].setdefault(slot, {})[fields["conversation_hash"]] = fields["reply_text"]
    plan.cells = [replace(cell, begun=_begun(cell, stored[cell.key])) for cell in plan.cells]
    if n_begun := sum(len(cell.begun) for cell in plan.cells):
        plan.notes.append(f"Conversations that go on from a stored reply: {n_begun:,}.")


def _begun(cell: PlannedCell, stored: Stored) -> dict[Slot, tuple[str, ...]]:
    begun = {}
    for slot, replies in stored.items():
        job = Job(cell, [slot])
        while not job.is_last_turn and job.conversation_hash in replies:
            job.replies += (replies[job.conversation_hash],)
        if job.replies:
            begun[slot] = job.replies
    return begun
