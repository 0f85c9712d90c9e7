"""Write a request and its attempts up as raw records, in the archive's format."""

import uuid
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from ingest.elicit.calling.wire import Exchange
from ingest.elicit.jobs import Job
from ingest.elicit.outcomes import Outcome
from ingest.storage.holdings import Slot
from ingest.storage.secrets import Masker

Record = dict[str, Any]
Mask = Callable[[str], str]


def to_records(
    job: Job, exchange: Exchange, outcome: Outcome, times: tuple[datetime, datetime], masker: Masker
) -> list[tuple[str, Record]]:
    """Return the request and then its attempts, each with its raw table.

    A usable reply to a turn before the last is no attempt. It is kept in its request's record.
    """
    served_model = outcome.reply.served_model
    mask = masker.mask_error if outcome.failure else masker.mask
    shared = {
        "model_name": job.cell.model.model_id,
        "quantity_id": job.cell.quantity.quantity_id,
        "request_id": uuid.uuid4().hex,
        "served_model": served_model and mask(str(served_model)),
    }
    if isinstance(job.slots[0], str):
        shared["persona_id"] = job.slots[0]
    records = [("requests", shared | _request(job, exchange, outcome, times, mask))]
    shared |= _question(job)
    return records + [(table, shared | own) for table, own in _attempts(job, outcome, mask)]


def _run_index(slot: Slot) -> int:
    """Return the run index to store. A persona answers once, and so has 1."""
    return 1 if isinstance(slot, str) else slot


def _request(
    job: Job, exchange: Exchange, outcome: Outcome, times: tuple[datetime, datetime], mask: Mask
) -> Record:
    cell, reply = job.cell, outcome.reply
    request: Record = {
        "request_index": _run_index(job.slots[0]),
        "litellm_model": cell.model.litellm_model,
        "mechanism": exchange.expected.mechanism or "text",
        "is_mechanism_checked": exchange.dialect is not None,
        "protocol": vars(cell.protocol),
        "max_tokens": exchange.expected.max_tokens,
        "is_limit_default": not cell.has_own_limit,
        "started_at": times[0].isoformat(),
        "seconds": (times[1] - times[0]).total_seconds(),
        "path": exchange.path,
        "request_body": exchange.request
        and mask(exchange.request.decode(errors="surrogateescape")),
        "status": exchange.status,
        "response_body": mask(exchange.body.decode(errors="surrogateescape")),
        "failure_class": outcome.failure,
        "is_refused": outcome.is_refused,
        "served_by": reply.host and mask(reply.host),
        "reply_hash": outcome.reply_hash,
        "batch_size": len(reply.choices),
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
        "estimated_total_cost_usd": outcome.cost_usd,
        "is_cost_from_provider": reply.cost_usd is not None,
        "web_search_call_count": reply.n_web_calls,
        "code_interpreter_call_count": reply.n_code_calls,
    }
    if cell.has_turns:
        request["turn_number"] = len(job.replies) + 1
    if reply.choices and not job.is_last_turn:
        request["reply_text"] = mask(reply.choices[0].text or "")
    if outcome.earlier_reply:
        request["conversation_hash"] = job.conversation_hash
    return request


def _question(job: Job) -> Record:
    """Return what was asked, as each attempt keeps it."""
    cell = job.cell
    question: Record = {
        "prompt": cell.prompt,
        "quantity": cell.quantity.description,
        "context": cell.context,
        "kind": cell.quantity.kind,
        "levels_ppm": cell.form.levels or None,
        "template_hash": cell.template_hash,
        "clarification": cell.arm.clarification or "",
    }
    if cell.system_message != cell.model.system_message:  # which the protocol has as it was typed
        question["system_message"] = cell.system_message
    if cell.quantity.options:
        question["options"] = cell.form.options
    if cell.form.is_text:
        question |= {"is_text": True, "reply_pattern": cell.shown_pattern}
    if cell.traits:
        question["traits"] = cell.traits_of(job.slots[0])
    if job.replies:
        _, *turns = cell.texts_for(job.slots[0])
        question["earlier_turns"] = [
            {"prompt_text": turn, "response_text": reply}
            for turn, reply in zip(turns, job.replies, strict=False)
        ]
    return question


def _attempts(job: Job, outcome: Outcome, mask: Mask) -> Iterator[tuple[str, Record]]:
    if outcome.failure:
        failure = {"failure_class": outcome.failure, "error": mask(outcome.message)}
        yield "failed_attempts", {"run_index": _run_index(job.slots[0])} | failure
    for slot, choice, verdict in zip(
        job.slots, outcome.reply.choices, outcome.verdicts, strict=False
    ):
        text = choice.text if job.is_last_turn else None  # no other turn's reply may be read
        answer = {
            "run_index": _run_index(slot),
            "raw_response": text and mask(text),
            "finish_reason": choice.finish_reason,
            "failure_class": verdict,
        }
        yield "responses", answer
