"""What each provider requires and refuses, where LiteLLM would not say so before sending."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from udfs.protocols import settings_in
from warehouse.study.registries import Model


@dataclass(frozen=True)
class Provider:
    key_variables: tuple[str, ...] = ()
    hosts: str = ""  # a pattern for its own, to which its usual key may go
    has_one_answer: bool = False  # for each request
    highest_temperature: float = 2
    most_properties: int | None = None  # in a schema
    needs_the_word_json: bool = False  # in the prompt, for the mechanism json_object
    efforts: tuple[str, ...] = ()  # if it would silently take any other for one of these


PROVIDERS = {
    "anthropic": Provider(
        ("ANTHROPIC_API_KEY",), r"api\.anthropic\.com", has_one_answer=True, highest_temperature=1
    ),
    "azure": Provider(
        ("AZURE_API_KEY", "AZURE_OPENAI_API_KEY"),
        r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)",
        most_properties=100,
        needs_the_word_json=True,
    ),
    "bedrock": Provider(
        ("AWS_BEARER_TOKEN_BEDROCK",),
        r"([\w-]+\.)?bedrock-runtime(-fips)?\.[a-z]{2}-[a-z-]+-\d\.(vpce\.)?amazonaws\.com",
        has_one_answer=True,
        highest_temperature=1,
    ),
    "deepseek": Provider(
        ("DEEPSEEK_API_KEY",),
        r"api\.deepseek\.com",
        has_one_answer=True,
        needs_the_word_json=True,
        efforts=("none", "low", "high", "max"),
    ),
    "gemini": Provider(
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"), r"generativelanguage\.googleapis\.com"
    ),
    "groq": Provider(
        ("GROQ_API_KEY",), r"api\.groq\.com", has_one_answer=True, needs_the_word_json=True
    ),
    "mistral": Provider(("MISTRAL_API_KEY",), r"api\.mistral\.ai"),
    "ollama_chat": Provider(efforts=("none", "low", "medium", "high")),
    "openai": Provider(("OPENAI_API_KEY",), r"(\w+\.)?api\.openai\.com", needs_the_word_json=True),
    "openrouter": Provider(("OPENROUTER_API_KEY",), r"openrouter\.ai", has_one_answer=True),
    "xai": Provider(("XAI_API_KEY",), r"api\.x\.ai"),
}

_OLLAMA_PORT = 11434
_OLLAMA_CONTEXT = 4096  # tokens, unless a request in its own format asks for more
# Models that search without being given a tool, by their names at any provider.
_SEARCHERS = re.compile(
    r"-search-(api|preview)|deep-research|:online\b|\bgroq/compound|[/-]sonar\b|\bperplexity/preset"
)


def provider_of(model: Model) -> tuple[str, Provider]:
    name = (model.litellm_model or "").partition("/")[0]
    return name, PROVIDERS.get(name, Provider())


def searches_by_itself(model: Model) -> bool:
    given = dict(settings_in(json.loads(model.request_options or "{}")))
    name = (model.litellm_model or "").lower()
    is_turned_off = name.startswith("perplexity/") and given.get("disablesearch") is True
    return bool(_SEARCHERS.search(name)) and not is_turned_off


def objections(model: Model, schema: dict[str, Any]) -> Iterator[str]:
    """Yield the reasons for which the provider would turn down a request that LiteLLM sends."""
    name, provider = provider_of(model)
    if (model.temperature or 0) > provider.highest_temperature:
        yield f"{name} takes no temperature above {provider.highest_temperature:g}."
    n_properties, most = _n_properties(schema), provider.most_properties
    if model.has_schema and most and n_properties > most:
        yield (
            f"{name} takes a schema of at most {most} properties, and this one has {n_properties}. "
            f"Ask for {n_properties - most} fewer quantiles in study.toml."
        )
    if name == "deepseek" and model.mechanism == "json_schema":
        yield "deepseek does not take the mechanism json_schema."
    if name == "ollama":
        yield "LiteLLM would change the prompt. Start litellm_model with ollama_chat/ instead."


def takes_max_completion_tokens(model: Model) -> bool:
    """Whether the limit of tokens goes by this name, which is the only one that new GPTs take.

    Some servers that borrow openai/ would ignore it, so it goes to those only for a GPT.
    """
    name, provider = provider_of(model)
    if name != "openai":
        return name == "azure"
    base = model.api_base or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    is_own_host = not base or re.match(f"https://{provider.hosts}(/|$)", base)
    return bool(is_own_host or re.match(r"openai/(gpt-|o)\d", model.litellm_model or ""))


def objection_to_prompt(model: Model, texts: Sequence[str], n_replies: int) -> str | None:
    """Say why the provider would refuse or cut these texts, with so many replies between them."""
    name, provider = provider_of(model)
    is_borrowed = name == "openai" and model.api_base  # many servers answer to openai/
    needs_json = provider.needs_the_word_json and model.mechanism == "json_object"
    if needs_json and not is_borrowed and "json" not in " ".join(texts).lower():
        return "The provider takes json_object only if the prompt has the word JSON. Add it."
    is_at_ollama = re.search(f":{_OLLAMA_PORT}/v1", model.api_base or "")
    if is_at_ollama and n_bytes(texts) + n_replies * model.max_tokens > _OLLAMA_CONTEXT:
        return (
            "At this address Ollama may cut the start off so long a prompt. Start litellm_model "
            "with ollama_chat/ instead, and take /v1 off api_base."
        )
    return None


def n_bytes(texts: Sequence[str]) -> int:
    """Measure texts in bytes, which is the most tokens that they can make."""
    return sum(len(text.encode(errors="replace")) for text in texts)


def _n_properties(schema: dict[str, Any]) -> int:
    return sum(1 + _n_properties(each) for each in schema.get("properties", {}).values())
