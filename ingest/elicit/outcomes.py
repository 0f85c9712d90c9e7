"""Name what came of a request."""

import hashlib
import json
import re
from collections.abc import Container
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from ingest.elicit.calling.dialects import Choice, Reply, chat_reply
from ingest.elicit.calling.prices import Prices
from ingest.elicit.calling.wire import Exchange
from ingest.elicit.jobs import Job, as_sent_back
from ingest.elicit.plan import PlannedCell
from udfs.answers import is_cut_off
from udfs.protocols import member_at

# Replies whose status would mislead, each known by a phrase in its body. The first match counts.
_PHRASES = {
    "rate_limit": "openrouter_in_flight_budget",
    "out_of_credit": (
        "insufficient_quota|credit balance is too low|used all available credits"
        "|reached your specified (workspace )?API usage limits|enforced_spend_limit_reached"
        "|prepayment credits are depleted|Key limit exceeded"
    ),
    "authentication": (
        "API_KEY_INVALID|API key not valid|Incorrect API key|Invalid API Key"
        "|security token included in the request is (invalid|expired)"
    ),
    "bad_request": "requires more system memory",  # Ollama's, for too large a context
    "server_error": "Grammar compilation timed out",
    "refusal": (
        r'"(code|type|error_type)":\s*"(content_filter|invalid_prompt|content_policy_violation)"'
        '|Content Exists Risk|blocked by content filtering policy|"flagged_input"'
        "|requires moderation|data_inspection_failed"
    ),
}
_STATUSES = {
    401: "authentication",
    402: "out_of_credit",
    408: "server_error",
    409: "server_error",
    429: "rate_limit",
}
_MALFORMED = ("json_validate_failed", "tool_use_failed")  # Groq's codes for one bad sample
_SERVER_FAULTS = ("error", "failed", "insufficient_system_resource")  # as reasons to finish
# The HTTP client would not make the request, and would say the same however often it was asked.
_LOCAL_ERRORS = (
    ValueError,
    TypeError,
    httpx.InvalidURL,
    httpx.LocalProtocolError,
    httpx.UnsupportedProtocol,
)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([0-9.]+)s"')  # Gemini's, in place of a header


@dataclass
class Outcome:
    """`failure` is of the request as a whole; `verdicts` are of its answers, None if usable."""

    failure: str | None = None
    message: str = ""
    reply: Reply = field(default_factory=lambda: Reply([]))
    verdicts: list[str | None] = field(default_factory=list)
    is_refused: bool = False  # turned away or never delivered, so not billed
    cost_usd: float | None = None
    least_cost_usd: float = 0  # of its tokens alone, where the fees of tools are unknown
    retry_after: float | None = None
    reply_hash: str | None = None  # of the provider's id for the reply, and its texts
    earlier_reply: str | None = None  # a usable reply to a turn before the last. It has no verdict.

    @property
    def is_cut_off(self) -> bool:
        return any(is_cut_off(choice.finish_reason) for choice in self.reply.choices)


def judge(exchange: Exchange, prices: Prices | None, job: Job, earlier: Container[str]) -> Outcome:
    """Classify an exchange by its bytes. Exceptions matter only where no bytes came.

    `earlier` has the hashes of the replies that the study holds.
    """
    if not exchange.is_complete:
        return _unanswered(exchange)
    text = exchange.body.decode(errors="replace")
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    status = exchange.status or 0
    error = body.get("error") if isinstance(body, dict) else None
    if isinstance(error, dict) and error.get("code") in _MALFORMED:
        return _malformed(error)
    if error or status >= 300:
        return _turned_away(exchange, status, error, text)
    try:
        if exchange.dialect:
            reply = exchange.dialect.reply(body, text)
        else:
            reply = chat_reply(exchange.parsed.model_dump(), text)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return Outcome("bad_reply", f"HTTP {status}, but no answer in it: {text[:200].strip()!r}")
    outcome = _priced(reply, prices)
    outcome.reply_hash = _hash(body, reply)
    if not reply.choices:
        outcome.failure, outcome.message = "bad_reply", "The reply holds no choices."
    elif reply.has_used_tools and not job.cell.arm.has_tools:
        outcome.failure = "used_tools"
        outcome.message = f"It searched or ran code, and the arm {job.cell.arm.arm} has no tools."
    elif outcome.reply_hash and outcome.reply_hash in earlier:
        outcome.failure = "repeated"
        outcome.message = "The reply has the id and the text of an earlier one, as from a cache."
    elif job.is_last_turn:
        outcome.verdicts = [_verdict(choice, job.cell) for choice in reply.choices]
    elif fault := _fault_of_earlier(reply.choices[0]):
        outcome.verdicts = [fault]
    else:
        outcome.earlier_reply = reply.choices[0].text
    return outcome


def _hash(body: Any, reply: Reply) -> str | None:
    """Hash a reply's id with its texts. Texts alone would not do, since answers may well agree."""
    reply_id = member_at(body, "id") or member_at(body, "responseId")
    if not reply_id:
        return None
    texts = [choice.text for choice in reply.choices]
    return hashlib.sha256(json.dumps([reply_id, texts]).encode()).hexdigest()[:32]


def _malformed(error: dict[str, Any]) -> Outcome:
    """Judge an error that stands for a bad answer, which may be billed and stays in the record."""
    is_cut = "max completion tokens reached" in str(error.get("failed_generation"))
    choice = Choice(None, "length" if is_cut else error["code"])
    return Outcome(reply=Reply([choice]), verdicts=["budget_exhausted" if is_cut else "malformed"])


def _unanswered(exchange: Exchange) -> Outcome:
    error = exchange.error
    message = str(error or "").strip().partition("\n")[0][:400] or type(error).__name__
    if exchange.request is None:
        if error is None:
            message = "LiteLLM reached this provider by a way whose bytes cannot be recorded."
        is_slow = isinstance(error, TimeoutError)
        is_unsent = error is not None
        return Outcome("timeout" if is_slow else "bad_request", message, is_refused=is_unsent)
    if error is None:
        return Outcome("interrupted", "Abandoned when the run was stopped.")
    if exchange.status is None and isinstance(error, _LOCAL_ERRORS):
        return Outcome("bad_request", message, is_refused=True)
    kind = type(error).__name__
    if kind in ("ConnectError", "ConnectTimeout", "ProxyError") and exchange.status is None:
        # aiohttp reports a connection that was dropped after sending as a failure to connect.
        is_unsent = bool(
            re.search(r"(?i)cannot connect|connection attempts|name or|nodename", message)
        )
        return Outcome("connection", message, is_refused=is_unsent)
    if "Timeout" in kind:
        return Outcome("timeout", "No whole reply within the model's timeout.")
    return Outcome("bad_reply" if isinstance(error, ValueError) else "connection", message)


def _turned_away(exchange: Exchange, status: int, error: Any, text: str) -> Outcome:
    details = error if isinstance(error, dict) else {}
    code = status
    if status < 300:  # OpenRouter reports errors inside a 200
        code = details["code"] if isinstance(details.get("code"), int) else 500
    by_status = _STATUSES.get(code, "server_error" if code >= 500 else "bad_request")
    failure = next((k for k, said in _PHRASES.items() if re.search(said, text, re.I)), by_status)
    metadata = details.get("metadata")
    upstream = metadata.get("raw") if isinstance(metadata, dict) else None  # OpenRouter's reason
    said = f"{details.get('message') or text} {upstream or ''}"
    if "No endpoints found that can handle" in said:
        said = "No host on OpenRouter applies all of its settings. Remove one, or change mechanism."
    delay = _RETRY_DELAY.search(text)
    return Outcome(
        failure,
        f"HTTP {code}: {' '.join(said.split())[:400]}",
        is_refused=True,
        retry_after=_seconds(exchange.retry_after or (delay[1] if delay else None)),
    )


def _seconds(retry_after: str | None) -> float | None:
    """Read Retry-After, which is a number of seconds or a date."""
    if retry_after and re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return None


def _verdict(choice: Choice, cell: PlannedCell) -> str | None:
    answer = cell.form.read(choice.text, choice.finish_reason)
    if answer.quantiles:
        return None if cell.quantity.admits(answer.quantiles) else "outside_support"
    return answer.unusable_reason and _cause(choice, answer.unusable_reason)


def _fault_of_earlier(choice: Choice) -> str | None:
    """Say why a reply before the last turn is unusable. It only has to be whole, and not empty."""
    if not as_sent_back(choice.text or ""):
        return _cause(choice, "empty")
    is_faulty = choice.is_refused or choice.finish_reason in _SERVER_FAULTS
    return _cause(choice, "truncated") if is_faulty or is_cut_off(choice.finish_reason) else None


def _cause(choice: Choice, reason: str) -> str:
    """Say why a reply is unusable. The provider's word counts before what the text shows."""
    if is_cut_off(choice.finish_reason):
        return "budget_exhausted" if reason in ("empty", "unclosed_reasoning") else "truncated"
    if choice.finish_reason in _SERVER_FAULTS:
        return "server_error"
    return "refusal" if choice.is_refused else reason


def _priced(reply: Reply, prices: Prices | None) -> Outcome:
    """Take the provider's figure, or else price the tokens. Tools carry fees that we cannot see."""
    if reply.cost_usd is not None:
        return Outcome(reply=reply, cost_usd=reply.cost_usd)
    if not prices or reply.prompt_tokens is None or reply.completion_tokens is None:
        return Outcome(reply=reply)
    usd = prices.served_at(reply.service_tier).of(reply.prompt_tokens, reply.completion_tokens)
    return Outcome(reply=reply, cost_usd=None if reply.has_used_tools else usd, least_cost_usd=usd)
