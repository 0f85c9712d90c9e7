"""Read from a stored request how its answers were asked for."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# For a model that takes no effort by name, LiteLLM sends a budget of tokens to think with.
EFFORT_OF_BUDGET = {128: "minimal", 1024: "low", 2048: "medium", 4096: "high"}


@dataclass(frozen=True)
class Protocol:
    """The settings, apart from the prompt, that all runs of a cell must share."""

    litellm_model: str | None
    mechanism: str | None
    temperature: float | None
    reasoning_effort: str | None
    system_message: str | None
    request_options: str | None  # JSON, with sorted keys
    has_tools: bool

    def differences(self, other: "Protocol") -> dict[str, tuple[str, str]]:
        """Return each setting that differs, with this value and the other, as words."""
        return {
            name: (in_brief(value), in_brief(getattr(other, name)))
            for name, value in vars(self).items()
            if value != getattr(other, name)
        }


def in_brief(value: object) -> str:
    """Word a value for a message."""
    text = " ".join((f"{value:g}" if isinstance(value, float) else str(value)).split())
    if len(text) > 60:  # cut between words, since part of a key could no longer be masked
        text = re.sub("[!-~]*$", "", text[:61])[:60] + "..."
    return "not set" if value is None else text


@dataclass(frozen=True)
class Request:
    request_id: str
    protocol: Protocol
    max_tokens: int | None
    n_asked: int
    is_mechanism_checked: bool
    started_at: str


def member_at(node: Any, *path: str) -> Any:
    """Follow keys into parsed JSON, giving None where one is missing."""
    for key in path:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def settings_in(node: Any) -> Iterator[tuple[str, Any]]:
    """Yield a request body's members at any depth, named in lower case without underscores.

    >>> dict(settings_in({"generationConfig": {"top_p": 1}}))["topp"]
    1
    """
    for key, value in node.items() if isinstance(node, dict) else ():
        if "schema" not in key.lower():
            yield key.replace("_", "").lower(), value
            yield from settings_in(value)


def read_request(record: str) -> Request:
    """Read the record of an elicited request."""
    fields = json.loads(record)
    try:
        body = dict(settings_in(json.loads(fields.get("request_body") or "{}")))
    except ValueError:
        body = {}
    limits = ("maxtokens", "maxcompletiontokens", "maxoutputtokens", "numpredict")
    stated = fields.get("protocol")
    return Request(
        fields["request_id"],
        Protocol(**stated) if stated else _protocol_on_the_wire(fields, body),
        fields.get("max_tokens") or next(filter(None, map(body.get, limits)), None),
        body.get("n") or body.get("candidatecount") or 1,
        fields.get("is_mechanism_checked", not fields["litellm_model"].startswith("bedrock")),
        fields["started_at"],
    )


def _protocol_on_the_wire(fields: dict[str, Any], body: dict[str, Any]) -> Protocol:
    """Read the settings from a request's body, since format 1 kept few of them beside it."""
    messages = body.get("messages") or body.get("input")
    systems = [m["content"] for m in messages or () if isinstance(m, dict) and "content" in m][:-1]
    system = body.get("system") or body.get("instructions") or body.get("parts") or systems
    if isinstance(system, list):
        parts = (part for each in system for part in (each if isinstance(each, list) else [each]))
        system = "".join(part if isinstance(part, str) else part.get("text", "") for part in parts)
    effort = body.get("reasoningeffort") or body.get("effort") or body.get("thinkinglevel")
    budget = body.get("budgettokens") or body.get("thinkingbudget") or 0
    tools = json.dumps([body.get("tools"), "web_search" if "websearchoptions" in body else ""])
    return Protocol(
        fields["litellm_model"],
        fields["mechanism"],
        body.get("temperature"),
        effort or EFFORT_OF_BUDGET.get(budget),
        system or None,
        None,
        "web_search" in tools or "googleSearch" in tools,
    )
