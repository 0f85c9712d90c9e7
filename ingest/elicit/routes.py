"""How LiteLLM is asked for each model: provider, key, prices and arguments.

This is the only module that imports LiteLLM, and the place for a provider's quirks.
"""

import ipaddress
import json
import logging
import os
import re
import warnings
from collections.abc import Awaitable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from ingest.elicit.dialects import TOOL_NAME, Asked
from ingest.elicit.wire import Exchange, listen
from udfs.levels import STANDARD_LEVELS, Levels, level_key
from warehouse.errors import StudyError
from warehouse.study.registries import Arm, Model

_KEY_VARIABLES = {
    "openai": ["OPENAI_API_KEY"],
    "anthropic": ["ANTHROPIC_API_KEY"],
    "gemini": ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    "xai": ["XAI_API_KEY"],
    "openrouter": ["OPENROUTER_API_KEY"],
}
_LIMIT_LEAVES_OUT_REASONING = re.compile(r"xai/|openrouter/x-ai/")
# LiteLLM makes the requests of these without first asking any server for a token.
_REHEARSED = {
    *_KEY_VARIABLES,
    *("azure", "deepseek", "fireworks_ai", "groq", "hosted_vllm", "mistral", "ollama_chat"),
}
_CONNECTION_OPTIONS = {"api_version", "aws_region_name", "vertex_location", "vertex_project"}
_ONE_ANSWER_PER_REQUEST = {"anthropic"}
_RESPONSES_TOOLS = {  # these two offer tools only in their Responses API
    "openai": [{"type": "web_search"}, {"type": "code_interpreter", "container": {"type": "auto"}}],
    "xai": [{"type": "web_search"}, {"type": "code_interpreter"}],
}
_CHAT_TOOLS: dict[str, dict[str, Any]] = {
    "anthropic": {
        "web_search_options": {},
        "tools": [{"type": "code_execution_20250825", "name": "code_execution"}],
    },
    "gemini": {"tools": [{"googleSearch": {}}, {"codeExecution": {}}]},
    "openrouter": {"web_search_options": {}},
}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | closed


def answer_schema(levels: Levels = STANDARD_LEVELS) -> dict[str, Any]:
    """Return a fresh copy each time, because LiteLLM edits a schema in place."""
    return _object(
        {
            "interpretation": {"type": "string"},
            "point_estimate": {"type": "number"},
            "quantiles": _object({level_key(level): {"type": "number"} for level in levels}),
            "citations": {"type": "array", "items": {"type": "string"}},
            "reasoning_summary": {"type": "string"},
        }
    )


@cache
def _litellm() -> Any:
    """Import it on first use, which takes seconds, and keep it from fetching files of its own."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    warnings.filterwarnings("ignore", module="pydantic")
    import litellm

    logging.getLogger("LiteLLM").disabled = True  # its lines are not masked, and we report failures
    litellm.suppress_debug_info = True
    return litellm


async def close_connections() -> None:
    await _litellm().close_litellm_async_clients()


@dataclass(frozen=True)
class Prices:
    """US dollars per token."""

    input: float
    output: float

    def of(self, prompt_tokens: float, completion_tokens: float) -> float:
        return self.input * prompt_tokens + self.output * completion_tokens


class Route:
    """The way to one model, in one arm."""

    def __init__(self, model: Model, arm: Arm, levels: Levels) -> None:
        self.model, self.has_tools, self.levels = model, arm.has_tools, levels
        self.provider, _, self._name = (model.litellm_model or "").partition("/")
        if not self._name or self.provider not in _litellm().provider_list:
            raise StudyError(
                f"models.csv, {model.model_id}: litellm_model should start with a provider that "
                "LiteLLM knows, as in openai/gpt-5.4. For a local server, use openai/ and api_base."
            )
        if arm.has_tools:
            self._check_tools(arm)
        self._options = self._read_options()
        self.is_limit_loose = bool(_LIMIT_LEAVES_OUT_REASONING.match(model.litellm_model or ""))
        self.prices = self._prices()
        self._declare()
        self.key_variable, self._key = self._find_key()
        is_single = self.provider in _ONE_ANSWER_PER_REQUEST or arm.has_tools
        self.most_samples = 1 if is_single else model.samples_per_request

    @property
    def account(self) -> tuple[str, str | None, str | None]:
        """Routes with the same account share a concurrency limit, and halt together."""
        return self.provider, self.model.api_base, self.key_variable

    @property
    def lacks_key(self) -> bool:
        return bool(self.key_variable and not self._key)

    def expected(self, prompt: str) -> Asked:
        texts = [text for text in (self.model.system_message, prompt) if text]
        return Asked(texts, self.model.mechanism, self.model.max_tokens, self.has_tools)

    def exchange(self, prompt: str) -> Exchange:
        """Start the record of a request, with what has to be in it."""
        settings = self.model.model_dump(
            include={"temperature", "reasoning_effort"}, exclude_none=True
        )
        settings |= {k: v for k, v in self._options.items() if k not in _CONNECTION_OPTIONS}
        return Exchange(self.expected(prompt), settings | settings.pop("extra_body", {}))

    async def rehearse(self, prompt: str) -> bytes | None:
        """Return what LiteLLM would send, where that can be known, or say why it must not."""
        if self.provider not in _REHEARSED:
            return None
        exchange = self.exchange(prompt)
        exchange.is_rehearsal = True
        await listen(exchange, lambda: self.call(prompt, self.most_samples, "rehearsal"), 60)
        if exchange.error:
            raise StudyError(self._advice(str(exchange.error)))
        return exchange.request

    def _advice(self, error: str) -> str:
        """LiteLLM's own advice is to drop the setting unseen, which we never do."""
        if found := re.search(r"does not support parameters: \[(.*?)\]", error):
            names = found[1].replace("'n'", "samples_per_request above 1").replace("'", "")
            if self.provider == "azure" and "reasoning_effort" in names:
                return (
                    "LiteLLM cannot tell from a deployment's name that it reasons. Write "
                    f"litellm_model as azure/gpt5_series/{self._name}, or with o_series."
                )
            return f"{self.provider} does not take {names} for this model. Remove that setting."
        cause = re.split(r"\n|To drop", error.strip())[0]
        return re.sub(r"^litellm\.\w+: ", "", cause)[:400].strip()

    def call(self, prompt: str, n: int, key: str | None = None) -> Awaitable[Any]:
        model = self.model
        messages = [
            {"role": role, "content": text}
            for role, text in (("system", model.system_message), ("user", prompt))
            if text
        ]
        common = {
            "model": model.litellm_model,
            "api_base": model.api_base,
            "api_key": key or self._key,
            "temperature": model.temperature,
            "timeout": model.timeout + 1,  # LiteLLM's bounds only silence; ours comes first
            "max_retries": 0,
        }
        if self.has_tools and self.provider in _RESPONSES_TOOLS:
            function, own = _litellm().aresponses, self._responses_arguments(messages)
        else:
            function, own = _litellm().acompletion, self._chat_arguments(messages, n)
        call: Awaitable[Any] = function(
            **{k: v for k, v in (common | own | deepcopy(self._options)).items() if v is not None}
        )
        return call

    def _chat_arguments(self, messages: list[dict[str, str]], n: int) -> dict[str, Any]:
        model = self.model
        arguments: dict[str, Any] = {
            "messages": messages,
            "max_tokens": model.max_tokens,
            "reasoning_effort": model.reasoning_effort,
            "n": n if n > 1 else None,
        }
        if self.provider == "gemini" and model.temperature is not None:
            arguments["allowed_openai_params"] = ["temperature"]  # else refused for Gemini 3.6
        if self.provider == "azure":  # any deployment takes this, and one that reasons no other
            arguments["max_completion_tokens"] = arguments.pop("max_tokens")
        named = {"name": TOOL_NAME, "strict": True}
        if model.mechanism == "function_call":
            about = {"description": "State your belief.", "parameters": answer_schema(self.levels)}
            arguments["tools"] = [{"type": "function", "function": named | about}]
            arguments["tool_choice"] = {"type": "function", "function": {"name": TOOL_NAME}}
        else:
            arguments["response_format"] = {"type": model.mechanism}
            if model.mechanism == "json_schema":
                arguments["response_format"]["json_schema"] = named | {
                    "schema": answer_schema(self.levels)
                }
        return arguments | (_CHAT_TOOLS[self.provider] if self.has_tools else {})

    def _responses_arguments(self, messages: list[dict[str, str]]) -> dict[str, Any]:
        model = self.model
        output: dict[str, Any] = {"type": model.mechanism}
        if model.mechanism == "json_schema":
            output |= {"name": TOOL_NAME, "strict": True, "schema": answer_schema(self.levels)}
        return {
            "input": messages,
            "max_output_tokens": model.max_tokens,
            "reasoning": model.reasoning_effort and {"effort": model.reasoning_effort},
            "text": {"format": output},
            "tools": _RESPONSES_TOOLS[self.provider],
        }

    def _read_options(self) -> dict[str, Any]:
        """Options go to the provider. Those that steer LiteLLM could retry, fake or reroute."""
        options: dict[str, Any] = json.loads(self.model.request_options or "{}")
        steering = set(_litellm().types.utils.all_litellm_params) - _CONNECTION_OPTIONS
        if refused := sorted(options.keys() & steering):
            raise StudyError(
                f"models.csv, {self.model.model_id}: request_options holds {refused[0]}, which is "
                "a setting of LiteLLM and not of the provider. Remove it."
            )
        return options

    def _check_tools(self, arm: Arm) -> None:
        if self.provider not in _RESPONSES_TOOLS | _CHAT_TOOLS:
            problem = f"{self.provider} offers none. List the arm's other models under models"
        elif self.model.mechanism == "function_call":
            problem = "a forced function call rules them out. Set the arm's mechanism"
        else:
            return
        raise StudyError(
            f"The arm {arm.arm} has tools, but for {self.model.model_id} {problem} in arms.csv."
        )

    def _declare(self) -> None:
        """For an unknown name, LiteLLM would swap the schema for a tool or for text."""
        table = _litellm().model_cost
        is_known = self.model.litellm_model in table or self._name in table
        if not is_known and self.provider in ("anthropic", "gemini"):
            abilities = (
                "response_schema",
                "native_structured_output",
                "system_messages",
                "tool_choice",
            )
            entry = {f"supports_{ability}": True for ability in abilities}
            _litellm().register_model(
                {
                    self.model.litellm_model: entry
                    | {"litellm_provider": self.provider, "mode": "chat"}
                }
            )

    def _prices(self) -> Prices | None:
        """Prefer the registry's prices to LiteLLM's, in whose table zero can mean unknown."""
        table = _litellm().model_cost
        listed = table.get(self.model.litellm_model) or table.get(self._name) or {}
        if not str(listed.get("litellm_provider")).startswith(self.provider):
            listed = {}
        prices = [
            listed.get(f"{side}_cost_per_token") or None if own is None else own / 1e6
            for side, own in (
                ("input", self.model.input_usd_per_mtok),
                ("output", self.model.output_usd_per_mtok),
            )
        ]
        known = [price for price in prices if price is not None]
        return Prices(*known) if len(known) == 2 else None

    def _find_key(self) -> tuple[str | None, str | None]:
        """A provider's usual key goes to that provider or to this machine, and nowhere else."""
        base, named = self.model.api_base, self.model.api_key_env
        usual = _KEY_VARIABLES.get(self.provider, []) if not base or _is_local(base) else []
        for variable in [named] if named else usual:
            if key := os.environ.get(variable, "").strip():
                return variable, key
        if named or (usual and not base):
            return named or usual[0], None
        return None, "none" if base else None  # other providers' keys are LiteLLM's to find


Routes = Mapping[tuple[str, str], Route]  # by arm and model


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
