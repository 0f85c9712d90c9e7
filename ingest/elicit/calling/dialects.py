"""Read the bytes of each provider's requests and replies.

LiteLLM's own objects are not raw: they turn odd finish reasons into `stop`, rewrite tool arguments
and drop an answer that has no usage. So outcomes are judged from the wire.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from udfs.costs import reported_cost
from udfs.protocols import member_at

Json = dict[str, Any]
TOOL_NAME = "report_belief"
_REFUSED = {
    *("refusal", "content_filter", "safety", "recitation", "prohibited_content", "blocklist"),
    *("content_filtered", "guardrail_intervened"),
}


@dataclass(frozen=True)
class Asked:
    """What a request asks for."""

    texts: list[str]  # the system message, if any, and then the conversation
    mechanism: str | None
    max_tokens: int | None
    has_tools: bool


@dataclass(frozen=True)
class Choice:
    text: str | None
    finish_reason: str | None

    @property
    def is_refused(self) -> bool:
        return str(self.finish_reason).lower() in _REFUSED


@dataclass(frozen=True)
class Reply:
    choices: list[Choice]
    served_model: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None  # reasoning included
    cost_usd: float | None = None
    n_web_calls: int = 0
    n_code_calls: int = 0
    service_tier: str | None = None
    host: str | None = None  # where a router sent the request

    @property
    def has_used_tools(self) -> bool:
        return bool(self.n_web_calls or self.n_code_calls)


@dataclass(frozen=True)
class Dialect:
    asked: Callable[[Json], Asked]
    reply: Callable[[Json, str], Reply]  # from the parsed body, and its text


def dialect_of(path: str) -> Dialect | None:
    """Tell the format from a request's path."""
    for end, dialect in _DIALECTS.items():
        if re.search(f"({end})$", path):
            return dialect
    return None


def _text(content: Any) -> str:
    """Join text that may be a string or a list of parts, leaving out the model's thoughts."""
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if not part.get("thought"))
    return str(content or "")


def _count(usage: Any, *keys: str) -> int | None:
    counts = [n for key in keys if isinstance(n := member_at(usage, key), int) and 0 <= n < 2**29]
    return sum(counts) if counts else None


def _as_written(body: str, key: str, value: Any) -> str:
    """Find a member's own text, since writing it out again would hide a repeated key."""
    for start in re.finditer(rf'"{key}"\s*:\s*', body):
        found, end = json.JSONDecoder().raw_decode(body, start.end())
        if json.dumps(found) == json.dumps(value):
            return body[start.end() : end]
    return json.dumps(value)


def _mechanism(tool_choice: Any, output: str | None) -> str | None:
    return "function_call" if TOOL_NAME in json.dumps(tool_choice) else output


def _chat_asked(body: Json) -> Asked:
    return Asked(
        [_text(message["content"]) for message in body["messages"]],
        _mechanism(body.get("tool_choice"), member_at(body, "response_format", "type")),
        body.get("max_completion_tokens") or body.get("max_tokens"),
        "web_search_options" in body or "web_search" in json.dumps(body.get("tools")),
    )


def chat_reply(body: Json, _: str) -> Reply:
    choices = []
    for choice in body["choices"]:
        message = choice.get("message") or {}
        calls = [
            member_at(call, "function", "arguments") for call in message.get("tool_calls") or []
        ]
        text = "\n".join(c if isinstance(c, str) else json.dumps(c) for c in calls if c)
        text = text or _text(message.get("content") or message.get("refusal"))
        reason = "refusal" if message.get("refusal") else choice.get("finish_reason")
        choices.append(Choice(text, reason))
    usage = body.get("usage")
    sent, received = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    if sent is not None and received is not None:  # xAI counts reasoning in the total alone
        received = max(received, (_count(usage, "total_tokens") or 0) - sent)
    n_web_calls, n_code_calls = _chat_tool_calls(body)
    return Reply(
        choices,
        body.get("model"),
        sent,
        received,
        reported_cost(usage),
        n_web_calls,
        n_code_calls,
        body.get("service_tier"),
        _host(body),
    )


def _host(body: Json) -> str | None:
    """Return the host that OpenRouter names, in its metadata or else beside the choices."""
    endpoints = member_at(body, "openrouter_metadata", "endpoints", "available") or []
    chosen = [member_at(each, "provider") for each in endpoints if member_at(each, "selected")]
    return next((name for name in (*chosen, body.get("provider")) if isinstance(name, str)), None)


def _chat_tool_calls(body: Json) -> tuple[int, int]:
    """Count searches and runs of code. Sources beside a reply show that there was a search."""
    messages = [choice.get("message") or {} for choice in body["choices"]]
    executed = [tool for message in messages for tool in message.get("executed_tools") or []]
    n_code_calls = sum(bool(tool.get("code_results")) for tool in executed)
    n_reported = _count(member_at(body, "usage", "server_tool_use"), "web_search_requests")
    has_sources = bool(
        _cites_urls(messages)
        or body.get("citations")
        or body.get("search_results")
        or member_at(body, "usage", "num_sources_used")
    )
    return n_reported or len(executed) - n_code_calls or int(has_sources), n_code_calls


def _cites_urls(parts: list[Json]) -> bool:
    """Whether the provider attached pages. Works that the model names in its text do not count."""
    notes = (note for part in parts for note in part.get("annotations") or [])
    return any(note.get("type") == "url_citation" for note in notes)


def _responses_asked(body: Json) -> Asked:
    messages = [body["input"]] if isinstance(body["input"], str) else body["input"]
    texts = [message if isinstance(message, str) else message["content"] for message in messages]
    return Asked(
        [_text(text) for text in [body.get("instructions"), *texts] if text],
        _mechanism(body.get("tool_choice"), member_at(body, "text", "format", "type")),
        body.get("max_output_tokens"),
        "web_search" in json.dumps(body.get("tools")),
    )


def _responses_reply(body: Json, _: str) -> Reply:
    items, usage = body["output"], body.get("usage")
    kinds = [item.get("type") for item in items]
    calls = [item["arguments"] for item in items if item.get("type") == "function_call"]
    parts: list[Json] = next(
        (i["content"] for i in reversed(items) if i.get("type") == "message"), []
    )
    refusal = "".join(part.get("refusal") or "" for part in parts)
    reason = member_at(body, "incomplete_details", "reason") or body.get("status")
    return Reply(
        [Choice("\n".join(calls) or _text(parts) or refusal, "refusal" if refusal else reason)],
        body.get("model"),
        _count(usage, "input_tokens"),
        _count(usage, "output_tokens"),
        reported_cost(usage),
        kinds.count("web_search_call") or int(_cites_urls(parts)),
        kinds.count("code_interpreter_call"),
        body.get("service_tier"),
    )


def _anthropic_asked(body: Json) -> Asked:
    output = member_at(body, "output_format", "type") or member_at(
        body, "output_config", "format", "type"
    )
    texts = [body.get("system"), *(message["content"] for message in body["messages"])]
    return Asked(
        [_text(text) for text in texts if text],
        _mechanism(body.get("tool_choice"), output),
        body.get("max_tokens"),
        "web_search" in json.dumps(body.get("tools")),
    )


def _anthropic_reply(body: Json, text: str) -> Reply:
    blocks, usage = body["content"], body.get("usage")
    calls = [_as_written(text, "input", b["input"]) for b in blocks if b.get("type") == "tool_use"]
    tools = [block["name"] for block in blocks if block.get("type") == "server_tool_use"]
    return Reply(
        [Choice("\n".join(calls) or _text(blocks), body.get("stop_reason"))],
        body.get("model"),
        _count(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
        _count(usage, "output_tokens"),
        n_web_calls=sum(name.startswith("web_") for name in tools),
        n_code_calls=sum("code_execution" in name for name in tools),
    )


def _gemini_asked(body: Json) -> Asked:
    config = {key.replace("_", "").lower(): v for key, v in body["generationConfig"].items()}
    output = "json_object" if config.get("responsemimetype") == "application/json" else None
    if config.keys() & {"responsejsonschema", "responseschema"}:
        output = "json_schema"
    messages = [body.get("system_instruction") or body.get("systemInstruction"), *body["contents"]]
    return Asked(
        [_text(message["parts"]) for message in messages if message],
        _mechanism(body.get("toolConfig"), output),
        config.get("maxoutputtokens"),
        "googleSearch" in json.dumps(body.get("tools")),
    )


def _gemini_reply(body: Json, text: str) -> Reply:
    if member_at(body, "promptFeedback", "blockReason"):
        choices, candidates = [Choice(None, "content_filter")], []
    else:
        choices, candidates = [], body["candidates"]
    n_web_calls = n_code_calls = 0
    for candidate in candidates:
        parts = member_at(candidate, "content", "parts") or []
        arguments = filter(None, (member_at(part, "functionCall", "args") for part in parts))
        calls = "\n".join(_as_written(text, "args", value) for value in arguments)
        choices.append(Choice(calls or _text(parts), candidate.get("finishReason")))
        n_web_calls += len(member_at(candidate, "groundingMetadata", "webSearchQueries") or [])
        n_code_calls += sum("executableCode" in part for part in parts)
    usage = body.get("usageMetadata")
    return Reply(
        choices,
        body.get("modelVersion"),
        _count(usage, "promptTokenCount", "toolUsePromptTokenCount"),
        _count(usage, "candidatesTokenCount", "thoughtsTokenCount"),
        n_web_calls=n_web_calls,
        n_code_calls=n_code_calls,
    )


def _bedrock_asked(body: Json) -> Asked:
    texts = [body.get("system"), *(message["content"] for message in body["messages"])]
    return Asked(
        [_text(text) for text in texts if text],
        _mechanism(
            member_at(body, "toolConfig", "toolChoice"),
            member_at(body, "outputConfig", "textFormat", "type"),
        ),
        member_at(body, "inferenceConfig", "maxTokens"),
        "systemTool" in json.dumps(body.get("toolConfig")),
    )


def _bedrock_reply(body: Json, text: str) -> Reply:
    blocks, usage = body["output"]["message"]["content"], body.get("usage")
    calls = [_as_written(text, "input", b["toolUse"]["input"]) for b in blocks if "toolUse" in b]
    return Reply(
        [Choice("\n".join(calls) or _text(blocks), body.get("stopReason"))],
        None,
        _count(usage, "inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
        _count(usage, "outputTokens"),
        service_tier=member_at(body, "serviceTier", "type"),
    )


def _ollama_asked(body: Json) -> Asked:
    """Read a request to Ollama, which can be offered a function but not made to call one."""
    output = "json_schema" if isinstance(body.get("format"), dict) else None
    return Asked(
        [_text(message["content"]) for message in body["messages"]],
        "json_object" if body.get("format") == "json" else output,
        member_at(body, "options", "num_predict"),
        False,
    )


def _ollama_reply(body: Json, _: str) -> Reply:
    return Reply(
        [Choice(_text(body["message"].get("content")), body.get("done_reason"))],
        body.get("model"),
        _count(body, "prompt_eval_count"),
        _count(body, "eval_count"),
    )


_DIALECTS = {  # by a pattern for the end of the path
    "chat/completions|/mistralai/.*:rawPredict": Dialect(_chat_asked, chat_reply),
    "/responses": Dialect(_responses_asked, _responses_reply),
    "/messages|/anthropic/.*:rawPredict": Dialect(_anthropic_asked, _anthropic_reply),
    ":generateContent": Dialect(_gemini_asked, _gemini_reply),
    "/converse": Dialect(_bedrock_asked, _bedrock_reply),
    "/api/chat": Dialect(_ollama_asked, _ollama_reply),
}
