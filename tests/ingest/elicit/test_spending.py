"""Spending stays near what the user agreed to, and a default limit chooses no answers."""

import json
import re

import pytest

from tests.provider import Act, failure
from tests.support import build_marts, cli, record, shared, value, write_csv, write_lines

PRICES = {"input_usd_per_mtok": 0, "output_usd_per_mtok": 100}  # an estimate of $0.10 an answer


def limit_of(request):
    return request.body.get("max_tokens") or request.body["max_completion_tokens"]


def reasoning_for(n_tokens):
    """Act as a model that needs these numbers of tokens, one after the other."""
    lengths = iter(n_tokens)

    def answer(request):
        needed, limit = next(lengths), limit_of(request)
        if needed > limit:
            return Act(None, "length", usage={"completion_tokens": limit})
        return Act(usage={"completion_tokens": needed})

    return answer


def limits_sent(provider):
    return [limit_of(request) for request in provider.requests]


def test_a_cut_off_reply_raises_a_default_limit_for_later_commands_too(study, provider, elicit):
    write_csv(study / "arms.csv", [{"arm": "other"}])
    provider.otherwise = reasoning_for([20_000] * 5)
    elicit()
    elicit(runs=2)
    elicit("--arm", "other")
    assert limits_sent(provider) == [4000, 16_000, 64_000, 64_000, 64_000]


def test_a_blank_max_tokens_is_a_default_and_a_typed_one_is_kept(provider, register, elicit):
    register({"max_tokens": ""}, {"model_id": "typed", "max_tokens": 4000})
    provider.otherwise = reasoning_for([5000] * 5)
    elicit("--model", "m")
    assert "budget_exhausted" in elicit(status=1)
    assert limits_sent(provider) == [4000, 16_000, 4000, 4000, 4000]


def test_an_arms_max_tokens_is_kept(study, provider, elicit):
    write_csv(study / "arms.csv", [{"arm": "short", "max_tokens": 4000}])
    provider.otherwise = reasoning_for([5000] * 3)
    elicit("--arm", "short", status=1)
    assert limits_sent(provider) == [4000] * 3


def test_a_limit_grows_no_further_than_the_model_allows(provider, register, elicit):
    register({"litellm_model": "openai/gpt-4o"})
    provider.otherwise = reasoning_for([16_100] * 3)
    elicit()
    assert limits_sent(provider) == [4000, 16_000, 16_384]


@pytest.mark.parametrize(
    "too_many",
    [failure(400, "max_tokens is too large"), failure(500, "model requires more system memory")],
)
def test_a_raised_limit_that_the_provider_refuses_is_lowered(provider, elicit, too_many):
    answer = reasoning_for([5000] * 3)
    provider.otherwise = lambda request: too_many if limit_of(request) > 8192 else answer(request)
    elicit("--concurrency", 1, runs=2)
    assert limits_sent(provider) == [4000, 16_000, 8000, 8000]


def test_the_cap_holds_under_a_raised_limit(provider, register, elicit):
    register(PRICES)
    provider.otherwise = reasoning_for([20_000] * 9)
    assert "budget of $3" in elicit("--budget", 3, "--concurrency", 1, status=1)
    assert limits_sent(provider) == [4000, 16_000]


def test_long_reasoning_survives_at_the_token_counts_of_a_real_model(
    provider, register, elicit, stored
):
    file = shared("study-archive/959a9d0/results/qwen3.8-max-elasticities-batch15/requests.jsonl")
    needed = [json.loads(line)["completion_tokens"] for line in file.read_text().splitlines()]
    register({"input_usd_per_mtok": 0, "output_usd_per_mtok": 4})
    provider.otherwise = reasoning_for(needed * 2)
    output = elicit(runs=len(needed), status=1)
    agreed, spent = (
        float(re.search(rf"{word} \$([\d.]+)\.", output)[1]) for word in ("about", "for")
    )
    assert 2 * agreed <= spent < 2.05 * agreed
    elicit(runs=len(needed))
    kept = [r["completion_tokens"] for r in stored("requests") if r["completion_tokens"] != 4000]
    assert len(provider.requests) <= len(needed) + 8
    assert sum(kept) / len(kept) == pytest.approx(sum(needed) / len(needed), rel=0.03)


@pytest.fixture
def dear(provider, register):
    """Twenty answers are estimated at $2, and cost $0.35 each."""
    register(PRICES)
    provider.otherwise = reasoning_for([3500] * 20)


@pytest.mark.parametrize("concurrency", [1, 100])
def test_with_yes_spending_ends_at_twice_the_estimate(dear, provider, elicit, concurrency):
    output = elicit("--concurrency", concurrency, runs=20, status=1)
    assert "known spend reaches $4.00" in output
    assert "reached $4.20, well over the estimate. The rest would cost about $2.80" in output
    assert len(provider.requests) == 12
    assert "about $2.8000" in elicit(runs=20)


@pytest.mark.parametrize(
    ("typed", "n_requests", "status"), [("y\ny\n", 20, 0), ("y\nn\n", 12, 1), ("y\n", 12, 1)]
)
def test_without_yes_it_asks_again(dear, study, provider, stored, typed, n_requests, status):
    output = cli("elicit", "--study", study, "--runs", 20, input=typed, status=status)
    assert "about $2.80 more. Go on?" in output
    assert len(provider.requests) == len(stored("responses")) == n_requests


def test_a_budget_is_consent_up_to_its_amount(dear, elicit):
    assert "Filled 20 of 20" in elicit("--budget", 10, runs=20)


def test_less_than_a_dollar_over_is_no_reason_to_ask(dear, elicit):
    assert "for $1.0500" in elicit(runs=3)


def test_a_model_without_prices_stops_at_a_dollar_and_then_has_an_estimate(
    provider, register, elicit
):
    register({"litellm_model": "openrouter/lab/m"})
    provider.otherwise = lambda request: Act(usage={"cost": 0.25})
    assert "The rest would cost about $4.00" in elicit("--concurrency", 1, runs=20, status=1)
    assert "at about $4.0000" in elicit(runs=20)


def test_the_tokens_of_an_arm_with_tools_count_though_its_fees_are_unknown(
    study, provider, register, elicit
):
    register({"litellm_model": "openrouter/lab/m"} | PRICES)
    write_csv(study / "arms.csv", [{"arm": "web", "has_tools": "true"}])
    usage = {"completion_tokens": 3500, "server_tool_use": {"web_search_requests": 2}}
    provider.otherwise = lambda request: Act(usage=usage)
    assert "has reached $4.20" in elicit("--arm", "web", runs=20, status=1)


@pytest.mark.slow
def test_status_and_the_costs_mart_agree(study, tmp_path):
    usages = [
        {"cost_in_usd_ticks": 1e10},
        {"cost": 2},
        {"cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 3}},
        {"cost": 1, "is_byok": True},
        {"cost": -1},
        None,
    ]
    request = {"model_name": "m", "quantity_id": "q"}
    lines = [json.dumps(request | {"request_index": n, "usage": u}) for n, u in enumerate(usages)]
    write_lines(tmp_path / "in/requests.jsonl", *lines)
    write_lines(tmp_path / "in/runs.jsonl", record())
    cli("import", tmp_path / "in", "--study", study)
    assert "Known spend: $7.0000. 3 requests are unpriced." in cli("status", "--study", study)
    build_marts(study, ["costs"])
    assert value(study, "select [known_cost_usd, n_unpriced_requests] from costs") == [7, 3]
