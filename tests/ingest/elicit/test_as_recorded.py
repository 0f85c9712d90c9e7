"""What is recorded is what happened: the effort, the seed, the host, the search and the prompt."""

import asyncio
import json
import shutil

import pytest

from ingest.elicit.calling.routes import Route
from tests.provider import GOOD, Act, failure
from tests.support import build_marts, cli, query, reply, write_csv
from udfs.levels import STANDARD_LEVELS
from udfs.protocols import settings_in
from udfs.replies import Form
from warehouse.study.registries import Arm, Model

DEEPSEEK = {"litellm_model": "deepseek/deepseek-v4-pro", "mechanism": "json_object"}
HAIKU = {"litellm_model": "anthropic/claude-haiku-4-5"}
SONNET = {"litellm_model": "anthropic/claude-sonnet-4-6"}
OLLAMA = {"litellm_model": "ollama_chat/qwen3"}
ROUTED = {"litellm_model": "openrouter/deepseek/deepseek-v4-pro"}


def named(name):
    return {"litellm_model": name}


def effort(level):
    return {"reasoning_effort": level}


def options(**given):
    return {"request_options": json.dumps(given)}


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        (DEEPSEEK | {"temperature": 0.2}, "ignores temperature while it thinks"),
        (DEEPSEEK | options(presence_penalty=1), "ignores presence_penalty"),
        (DEEPSEEK | effort("medium"), "Choose from none, low, high, max"),
        (named("openrouter/anthropic/claude-sonnet-5") | {"temperature": 0.2}, "does not apply temperature"),
        (named("openrouter/anthropic/claude-opus-4.7:nitro") | options(top_p=0.5), "does not apply top_p"),
        (named("gemini/gemini-3.6-flash") | {"temperature": 0.2}, "does not apply temperature"),
        (OLLAMA | effort("xhigh"), "no reasoning_effort xhigh"),
        (OLLAMA | effort("hgih"), "no reasoning_effort hgih"),
        (OLLAMA | effort("low"), "low as high"),
        (named("ollama_chat/gpt-oss:20b") | effort("none"), "Choose from low, medium, high"),
        (named("hosted_vllm/m") | effort("hgih"), "no reasoning_effort hgih"),
        (named("gemini/gemini-3.1-pro-preview") | effort("none"), "none as low"),
        (named("openrouter/google/gemini-3.1-pro-preview") | effort("minimal"), "would use another"),
        (named("mistral/magistral-medium-latest") | effort("low"), "low as high"),
        (HAIKU | effort("minimal"), "minimal as low"),
        (SONNET | effort("minimal"), "minimal as low"),
        (HAIKU | effort("low") | {"mechanism": "function_call"}, "with the mechanism json_schema"),
        (HAIKU | effort("low") | {"temperature": 0.5}, "no temperature but 1"),
        (SONNET | effort("low") | options(top_p=0.5), "no top_p below"),
        (named("openrouter/anthropic/claude-sonnet-4.6") | effort("low") | {"temperature": 0}, "no temperature but 1"),
    ],
)  # fmt: skip
def test_a_setting_that_would_not_apply_is_refused(provider, register, elicit, row, advice):
    register(row)
    assert advice in elicit("--dry-run", status=1)
    assert advice in elicit(status=1)
    assert provider.requests == []


@pytest.mark.parametrize(
    ("row", "on_the_wire"),
    [
        (DEEPSEEK | effort("none") | {"temperature": 0.2}, '"temperature": 0.2'),
        (DEEPSEEK | effort("max"), '"reasoning_effort": "max"'),
        (OLLAMA | effort("none"), '"think": false'),
        (OLLAMA | effort("high"), '"think": true'),
        (named("ollama_chat/gpt-oss:20b") | effort("low"), '"think": "low"'),
        (named("gemini/gemini-2.5-flash") | effort("none"), '"thinkingBudget": 0'),
        (named("gemini/gemini-3.1-pro-preview") | effort("low"), '"thinkingLevel": "low"'),
        (HAIKU | effort("none") | {"temperature": 0.5}, '"temperature": 0.5'),
        (HAIKU | effort("low") | {"temperature": 1}, '"budget_tokens": 1024'),
        (SONNET | effort("low") | {"mechanism": "function_call"}, '"adaptive"'),
        (named("openai/gpt-7"), '"max_completion_tokens": 4000'),
        (named("openai/gpt-oss-20b"), '"max_tokens": 4000'),
    ],
)
def test_a_setting_that_applies_is_sent(provider, register, elicit, row, on_the_wire):
    register(row)
    elicit()
    assert on_the_wire in json.dumps(provider.requests[0].body)


@pytest.mark.parametrize("base", [None, "https://eu.api.openai.com/v1"])
def test_any_model_of_openais_own_gets_max_completion_tokens(base):
    """No test may call that host, so this reads the rehearsal."""
    model = Model(model_id="m", litellm_model="openai/unheard-of", api_base=base)
    request = asyncio.run(Route(model, Arm(arm="main"), Form(STANDARD_LEVELS)).rehearse("Well?"))
    assert {"max_tokens", "max_completion_tokens"} & json.loads(request).keys() == {
        "max_completion_tokens"
    }


CITED = {"annotations": [{"type": "url_citation", "url_citation": {"url": "https://a.example"}}]}
PRICES = {"input_usd_per_mtok": 1, "output_usd_per_mtok": 10}


@pytest.mark.parametrize(
    "model",
    [
        *("openai/gpt-5-search-api", "perplexity/sonar", "groq/groq/compound", "groq/compound-mini"),
        *("openrouter/a/b:online:nitro", "openrouter/perplexity/sonar-pro"),
    ],
)  # fmt: skip
def test_a_model_that_searches_by_itself_is_asked_only_with_tools(
    study, provider, register, elicit, stored, model
):
    register(named(model) | PRICES | {"mechanism": "json_object"})
    assert "searches the web by itself" in elicit(status=1)
    write_csv(study / "arms.csv", [{"arm": "web", "has_tools": "true"}])
    assert "cannot cap" in elicit("--arm", "web", "--budget", 1, status=1)
    assert provider.requests == []
    provider.script = [Act(in_message=CITED)]
    elicit("--arm", "web")
    [request] = stored("requests")
    assert (request["protocol"]["has_tools"], request["web_search_call_count"]) == (True, 1)
    assert request["estimated_total_cost_usd"] is None


def test_sonar_answers_from_memory_with_its_search_off(provider, register, elicit):
    register(named("perplexity/sonar") | options(disable_search=True))
    provider.script = [Act(beside={"citations": [], "search_results": []})]
    assert "Filled 1 of 1" in elicit()


@pytest.mark.parametrize(
    "act",
    [
        Act(in_message=CITED),
        Act(beside={"citations": ["https://a.example"]}),
        Act(in_message={"executed_tools": [{"type": "search"}]}),
    ],
)
def test_a_reply_that_searched_is_kept_and_is_no_answer_from_memory(
    study, provider, register, elicit, stored, act
):
    register(PRICES)
    provider.script = [act]
    assert "It searched" in elicit("--budget", 1, "--concurrency", 1, runs=5, status=1)
    [request] = stored("requests")
    assert (request["failure_class"], request["estimated_total_cost_usd"]) == ("used_tools", None)
    assert json.dumps(GOOD) in request["response_body"]
    assert "0 filled" in cli("status", "--study", study)


def test_openrouter_is_given_its_own_search_tool(study, provider, register, elicit):
    register(ROUTED)
    write_csv(study / "arms.csv", [{"arm": "web", "has_tools": "true"}])
    elicit("--arm", "web")
    assert provider.requests[0].body["tools"] == [{"type": "openrouter:web_search"}]


def seeds_sent(provider):
    return [dict(settings_in(request.body))["seed"] for request in provider.requests]


@pytest.mark.parametrize(
    "row", [options(seed=1), options(extra_body={"seed": 1}), OLLAMA | options(seed=1)]
)
def test_a_seed_differs_by_run_and_repeats_with_the_study(
    study, provider, register, elicit, tmp_path, row
):
    register(row)
    write_csv(study / "arms.csv", [{"arm": "again"}])
    copy = shutil.copytree(study, tmp_path / "copy")
    elicit("--all-arms", runs=4)
    first = seeds_sent(provider)
    assert len(set(first)) == 8
    provider.requests.clear()
    for runs in (1, 4):
        cli("elicit", "--study", copy, "--yes", "--all-arms", "--runs", runs)
    assert sorted(seeds_sent(provider)) == sorted(first)


def test_a_slot_that_is_drawn_again_gets_another_seed(provider, register, elicit):
    register(options(seed=1))
    provider.script = [Act("No.")] * 4
    elicit(status=1)
    elicit()
    assert len(set(seeds_sent(provider))) == 5


def test_a_reply_from_a_cache_fills_no_second_slot(study, provider, elicit, stored):
    provider.otherwise = lambda request: Act(beside={"id": "cached"})
    assert "A cache is repeating replies" in elicit(runs=15, status=1)
    assert "A cache is repeating replies" in elicit(runs=2, status=1)
    assert "1 filled" in cli("status", "--study", study)
    assert {attempt["failure_class"] for attempt in stored("failed_attempts")} == {"repeated"}
    provider.script = [Act(beside={"id": "new"}), Act(reply(), beside={"id": "cached"})]
    assert "Filled 2 of 2" in elicit(runs=3)


@pytest.mark.parametrize(
    "given",
    [{"provider": {"only": ["a"]}}, {"extra_body": {"provider": {"only": ["a"]}}}],
)
def test_choosing_a_host_keeps_the_price_and_the_safeguards(provider, register, elicit, given):
    register(ROUTED | options(**given))
    assert "unknown" not in elicit("--budget", 1)
    [sent] = provider.requests
    assert sent.body["provider"] == {"only": ["a"], "require_parameters": True}
    assert sent.body["plugins"] == [{"id": "context-compression", "enabled": False}]
    assert "x-openrouter-metadata" in map(str.lower, sent.headers)


def test_a_setting_that_no_host_applies_is_named_as_the_cause(provider, register, elicit):
    register(ROUTED)
    provider.script = [failure(404, "No endpoints found that can handle the requested parameters.")]
    assert "No host on OpenRouter applies all of its settings" in elicit(status=1)
    assert provider.requests[0].body["provider"] == {"require_parameters": True}


@pytest.mark.slow
def test_the_host_is_recorded_and_a_mix_is_shown(study, provider, register, elicit, stored):
    register(ROUTED, {"model_id": "auto"} | named("openrouter/openrouter/auto"))
    endpoints = [{"provider": "A", "selected": False}, {"provider": "B", "selected": True}]
    provider.script = [
        Act(beside={"provider": "A"}),
        Act(beside={"openrouter_metadata": {"endpoints": {"available": endpoints}}}),
        *(Act(served=name, beside={"provider": "A"}) for name in ("big", "small")),
    ]
    assert "came from" not in elicit("--model", "m")
    mix = "m came from served-1 at A (1), served-1 at B (1)"
    assert mix in elicit("--model", "m", runs=2)
    assert "big at A (1), small at A (1)" in elicit("--concurrency", 1, runs=2)
    assert [request["served_by"] for request in stored("requests")] == ["A", "B", "A", "A"]
    assert mix in cli("status", "--study", study)
    build_marts(study, ["data_issues"])
    found = "select model_id, detail from data_issues where issue = 'several_hosts'"
    details = dict(query(study, found))
    assert "big at A (1) and small at A (1)" in details["auto"]
    assert "served-1 at A (1) and served-1 at B (1)" in details["m"]


def ask_at_length(study):
    rows = [("short", "D"), ("long", "1 2 3 4 5 " * 2000)]
    write_csv(
        study / "quantities.csv",
        [{"quantity_id": key, "name": key, "definition": text} for key, text in rows],
    )


def test_ollama_gets_one_context_that_holds_each_prompt_and_reply(
    study, provider, register, elicit
):
    register(OLLAMA)
    ask_at_length(study)
    elicit()
    bodies = [request.body for request in provider.requests]
    [size] = {body["options"]["num_ctx"] for body in bodies}
    needed = max(len(body["messages"][0]["content"]) for body in bodies) + 4000
    assert needed <= size < 2 * needed
    assert {(body["truncate"], body["shift"]) for body in bodies} == {(False, False)}


def test_the_users_own_context_is_sent_and_may_not_be_cut(provider, register, elicit):
    register(OLLAMA | options(extra_body={"truncate": True}))
    assert "cut the prompt" in elicit(status=1)
    register(OLLAMA | options(num_ctx=8192))
    elicit()
    assert provider.requests[0].body["options"]["num_ctx"] == 8192


def test_a_long_prompt_is_not_sent_to_ollama_in_openais_format(study, register, elicit):
    register({"api_base": "http://127.0.0.1:11434/v1"})
    ask_at_length(study)
    output = elicit("--dry-run", status=1)
    assert "Not asked: m on long. At this address Ollama may cut" in output
