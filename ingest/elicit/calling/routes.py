"""How LiteLLM is asked for each model, and whether it would ask as the model's row says."""

import json
import re
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

from ingest.elicit.calling import additions, credentials, options, providers, settings
from ingest.elicit.calling.dialects import TOOL_NAME, Asked
from ingest.elicit.calling.library import litellm
from ingest.elicit.calling.options import CONNECTION_OPTIONS, Options
from ingest.elicit.calling.prices import Prices, prices_of, unpriced_options
from ingest.elicit.calling.seal import sealed
from ingest.elicit.calling.wire import Exchange, MismatchError, listen
from udfs.answers import PROBABILITY_KEY
from udfs.levels import FEWEST_LEVELS, answer_keys
from udfs.options import CHANCES_KEY, PICK_KEY
from udfs.patterns import OPTION_KEY
from udfs.replies import Form
from warehouse.errors import StudyError
from warehouse.study.redacting import public_address
from warehouse.study.registries import Arm, Model

_LIMIT_LEAVES_OUT_REASONING = re.compile(r"xai/|openrouter/x-ai/")
_MOST_EXTRA_TOKENS = 700  # which providers add to a prompt, to explain a schema or a tool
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
    "openrouter": {"tools": [{"type": "openrouter:web_search"}]},
}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | closed


def _chances(form: Form) -> dict[str, Any]:
    """Options are values and not keys, since some providers restrict how a key is spelled."""
    chance = {PROBABILITY_KEY: {"type": "number"}}
    option = {"type": "string", "enum": list(form.options)}
    if not form.options:
        return chance
    if form.is_pick:
        return {PICK_KEY: option}
    return {CHANCES_KEY: {"type": "array", "items": _object({OPTION_KEY: option} | chance)}}


def answer_schema(form: Form) -> dict[str, Any]:
    """Return the JSON schema of an answer: a fresh one, because LiteLLM edits it in place."""
    if form.has_chances:
        members = _chances(form)
    else:
        members = {key: {"type": "number"} for key in answer_keys(form.levels)}
        if len(form.levels) >= FEWEST_LEVELS:
            members = {"point_estimate": {"type": "number"}, "quantiles": _object(members)}
        if not form.is_played:
            members["citations"] = {"type": "array", "items": {"type": "string"}}
    return _object(
        {"interpretation": {"type": "string"}, **members, "reasoning_summary": {"type": "string"}}
    )


async def close_connections() -> None:
    await litellm().close_litellm_async_clients()


@dataclass(frozen=True)
class Order:
    """What one request asks of a route."""

    system_message: str | None
    conversation: tuple[str, ...]  # the turn that is due, after any earlier ones and their replies
    n: int
    max_tokens: int
    draw: str = ""  # names these runs and this attempt at them, and so decides a seed
    n_later_turns: int = 0  # only the last turn is asked for an answer in its form

    @property
    def texts(self) -> list[str]:
        return [message["content"] for message in self.messages]

    @property
    def messages(self) -> list[dict[str, str]]:
        said = list(zip(cycle(("user", "assistant")), self.conversation))
        if self.system_message:
            said.insert(0, ("system", self.system_message))
        return [{"role": role, "content": text} for role, text in said]


class Route:
    """The way to one model, in one arm."""

    def __init__(self, model: Model, arm: Arm, form: Form) -> None:
        self.model, self.has_tools, self.form = model, arm.has_tools, form
        self.provider, _, self._name = (model.litellm_model or "").partition("/")
        if not self._name or self.provider not in litellm().provider_list:
            raise StudyError(
                f"models.csv, {model.model_id}: litellm_model should start with a provider that "
                "LiteLLM knows, as in openai/gpt-5.4. For a local server, use openai/ and api_base."
            )
        self._offers_tools = arm.has_tools and not providers.searches_by_itself(model)
        if self._offers_tools:
            self._check_tools(arm)
        self._options = self._read_options()
        self.is_limit_loose = bool(_LIMIT_LEAVES_OUT_REASONING.match(model.litellm_model or ""))
        self.prices: Prices | None = prices_of(model, self._options)
        self.unpriced_options = unpriced_options(model, self._options)
        self._declare()
        self.key_variable, self._key = credentials.find_key(model)
        is_single = providers.provider_of(model)[1].has_one_answer or arm.has_tools
        self.most_samples = 1 if is_single else model.samples_per_request
        self.longest_prompt_tokens = 0  # in the plan, so that one size of context serves it all

    @property
    def account(self) -> tuple[str, str | None, str | None]:
        """Routes with the same account share a concurrency limit, and halt together."""
        return self.provider, self.model.api_base, self.key_variable

    @property
    def address(self) -> str | None:
        """The model's own address, as it may be shown."""
        return self.model.api_base and public_address(self.model.api_base)

    @property
    def lacks_key(self) -> bool:
        return bool(self.key_variable and not self._key)

    def expected(self, order: Order) -> Asked:
        return Asked(order.texts, self._mechanism(order), order.max_tokens, self._offers_tools)

    def _mechanism(self, order: Order) -> str | None:
        """Return how the reply is held to its form, or None for free text."""
        return None if order.n_later_turns or self.model.is_text else self.model.mechanism

    def most_prompt_tokens(self, texts: Sequence[str]) -> int:
        schema = json.dumps(answer_schema(self.form))
        return providers.n_bytes([*texts, schema]) + _MOST_EXTRA_TOKENS

    async def rehearse(self, prompt: str, has_turns: bool = False) -> bytes:
        """Return what LiteLLM would send, or say why it must not. Nothing can be sent."""
        order = Order(
            self.model.system_message, (prompt,), self.most_samples, self.model.max_tokens
        )
        orders = [order]
        if has_turns:
            last = replace(order, conversation=(prompt, "A reply.", prompt), n=1)
            orders = [replace(last, n_later_turns=1), last]
        with sealed(), credentials.without_tokens(self.model):
            if objection := next(self._objections(), None):
                raise StudyError(objection)
            for order in orders:
                await self._check_options(order)
                request = (await self._rehearse(order, self._options_for(order))).request or b""
                if objection := next(settings.objections(self.model, request), None):
                    raise StudyError(objection)
        return request

    async def _check_options(self, order: Order) -> None:
        """Check that each of the user's options adds to the request, and replaces nothing."""
        if not self._options:
            return
        whole = await self._rehearse(order, self._options)
        for name, others in options.each_left_out(self._options):
            without = await self._rehearse(order, others)
            if objection := options.objection_to_effect(name, without, whole):
                raise StudyError(objection)

    def _options_for(self, order: Order) -> Options:
        given = additions.with_own_seed(self._options, order.draw)
        if self.provider == "openrouter":
            return additions.for_openrouter(given)
        if self.provider == "ollama_chat":
            n_sent = max(self.most_prompt_tokens(order.texts), self.longest_prompt_tokens)
            return additions.for_ollama(given, n_sent + order.max_tokens)
        return given

    def _objections(self) -> Iterator[str]:
        yield from options.objections(self.model, self._options, self.has_tools)
        yield from providers.objections(self.model, answer_schema(self.form))
        yield from credentials.objections(self.model, self.key_variable, self._key)

    async def _rehearse(self, order: Order, given: Options) -> Exchange:
        exchange = Exchange(self.expected(order), is_rehearsal=True)
        await listen(exchange, lambda: self.call(order, credentials.STAND_IN, given), 60)
        if isinstance(exchange.error, MismatchError):
            raise StudyError(str(exchange.error))
        if exchange.request is None:
            raise StudyError(self._advice(str(exchange.error or "")))
        return exchange

    def _advice(self, error: str) -> str:
        """Reword LiteLLM's error, whose own advice is to drop the setting unseen."""
        if found := re.search(r"does not support parameters: \[(.*?)\]", error):
            names = found[1].replace("'n'", "samples_per_request above 1").replace("'", "")
            if self.provider == "azure" and "reasoning_effort" in names:
                return (
                    "LiteLLM cannot tell from a deployment's name that it reasons. Write "
                    f"litellm_model as azure/gpt5_series/{self._name}, or with o_series."
                )
            return f"{self.provider} does not take {names} for this model. Remove that setting."
        if "default credentials were not found" in error:
            return (
                "no Google credentials were found. Run `gcloud auth application-default login`, "
                "or name a key file in GOOGLE_APPLICATION_CREDENTIALS."
            )
        if "Could not resolve project_id" in error:
            return 'Vertex needs a project. Put {"vertex_project": "NAME"} in request_options.'
        if not error or re.search("(?i)rehearsal may not|connection error|cannot connect", error):
            return (
                "LiteLLM would reach this provider by a way that cannot be checked and recorded. "
                "If it has an OpenAI-compatible address, use that as api_base, with openai/."
            )
        cause = re.split(r"\n|To drop", error.strip())[0]
        return re.sub(r"^litellm\.\w+: ", "", cause)[:400].strip()

    def call(
        self, order: Order, key: str | None = None, given: Options | None = None
    ) -> Awaitable[Any]:
        """Start a request. A rehearsal gives its own key and options."""
        model = self.model
        if given is None:
            given = self._options_for(order)
        common = {
            "model": model.litellm_model,
            "api_base": model.api_base,
            "api_key": key or self._key,
            "temperature": model.temperature,
            "timeout": model.timeout + 1,  # LiteLLM's bounds only silence; ours comes first
            "max_retries": 0,
        }
        if self._offers_tools and self.provider in _RESPONSES_TOOLS:
            function, own = litellm().aresponses, self._responses_arguments(order)
        else:
            function, own = litellm().acompletion, self._chat_arguments(order)
        call: Awaitable[Any] = function(
            **{k: v for k, v in (common | own | deepcopy(given)).items() if v is not None}
        )
        return call

    def _chat_arguments(self, order: Order) -> dict[str, Any]:
        model, mechanism = self.model, self._mechanism(order)
        arguments: dict[str, Any] = {
            "messages": order.messages,
            "max_tokens": order.max_tokens,
            "reasoning_effort": model.reasoning_effort,
            "n": order.n if order.n > 1 else None,
        }
        if self.provider in ("gemini", "vertex_ai") and model.temperature is not None:
            arguments["allowed_openai_params"] = ["temperature"]  # else refused for Gemini 3.6
        if providers.takes_max_completion_tokens(model):
            arguments["max_completion_tokens"] = arguments.pop("max_tokens")
        named = {"name": TOOL_NAME, "strict": True}
        if mechanism == "function_call":
            about = {"description": "State your belief.", "parameters": answer_schema(self.form)}
            arguments["tools"] = [{"type": "function", "function": named | about}]
            arguments["tool_choice"] = {"type": "function", "function": {"name": TOOL_NAME}}
        elif mechanism:
            arguments["response_format"] = {"type": mechanism}
            if mechanism == "json_schema":
                arguments["response_format"]["json_schema"] = named | {
                    "schema": answer_schema(self.form)
                }
        return arguments | (_CHAT_TOOLS[self.provider] if self._offers_tools else {})

    def _responses_arguments(self, order: Order) -> dict[str, Any]:
        model, mechanism = self.model, self._mechanism(order)
        output: dict[str, Any] = {"type": mechanism}
        if mechanism == "json_schema":
            output |= {"name": TOOL_NAME, "strict": True, "schema": answer_schema(self.form)}
        return {
            "input": order.messages,
            "max_output_tokens": order.max_tokens,
            "reasoning": model.reasoning_effort and {"effort": model.reasoning_effort},
            "text": mechanism and {"format": output},
            "tools": _RESPONSES_TOOLS[self.provider],
        }

    def _read_options(self) -> Options:
        """Read request_options, refusing those with which LiteLLM could retry, fake or reroute."""
        given: Options = json.loads(self.model.request_options or "{}")
        steering = set(litellm().types.utils.all_litellm_params) - CONNECTION_OPTIONS
        if refused := sorted(given.keys() & steering):
            raise StudyError(
                f"models.csv, {self.model.model_id}: request_options holds {refused[0]}, which is "
                "a setting of LiteLLM and not of the provider. Remove it."
            )
        return given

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
        """Tell LiteLLM of a model that it does not know, or it would swap the schema for text."""
        table = litellm().model_cost
        is_known = self.model.litellm_model in table or self._name in table
        if not is_known and self.provider in ("anthropic", "gemini"):
            abilities = (
                "response_schema",
                "native_structured_output",
                "system_messages",
                "tool_choice",
            )
            entry = {f"supports_{ability}": True for ability in abilities}
            litellm().register_model(
                {
                    self.model.litellm_model: entry
                    | {"litellm_provider": self.provider, "mode": "chat"}
                }
            )


Routes = Mapping[tuple[str, str, Form], Route]  # by arm, model and what is asked for
