"""A request is recorded, and capped, at the price that will be charged."""

import json

import pytest

from ingest.elicit.calling.prices import prices_of
from tests.provider import Act
from warehouse.study.registries import Model

STANDARD = 100 * 2.5e-6 + 50 * 15e-6  # GPT-5.4, for the provider's usual reply


def gpt(**options):
    return {"litellm_model": "openai/gpt-5.4", "request_options": json.dumps(options)}


@pytest.mark.parametrize(
    ("row", "served", "cost"),
    [
        (gpt(service_tier="priority"), None, 2 * STANDARD),
        (gpt(extra_body={"service_tier": "flex"}), None, STANDARD / 2),
        (gpt(service_tier="priority"), "default", STANDARD),
        (gpt(service_tier="auto"), "priority", 2 * STANDARD),
        (gpt(top_p=1), None, STANDARD),
        (gpt(service_tier="scale"), None, None),
        (gpt(speed="fast"), None, None),
        (gpt(speed="fast") | {"input_usd_per_mtok": 1, "output_usd_per_mtok": 2}, "flex", 200e-6),
    ],
)
def test_a_request_costs_what_its_tier_does(provider, register, elicit, stored, row, served, cost):
    register(row)
    provider.script = [Act(tier=served)]
    elicit()
    assert stored("requests")[0]["estimated_total_cost_usd"] == pytest.approx(cost)


@pytest.mark.parametrize("asked", ["priority", "auto"])
def test_the_cap_holds_at_the_priority_price(provider, register, elicit, asked):
    register(gpt(service_tier=asked))
    provider.otherwise = lambda request: Act(usage={"completion_tokens": 4000}, tier="priority")
    assert "budget of $1" in elicit("--budget", 1, "--concurrency", 16, runs=30, status=1)
    charged = 100 * 5e-6 + 4000 * 30e-6
    assert 1 - 2 * charged < len(provider.requests) * charged <= 1


def test_a_cap_needs_the_users_prices_for_an_option_of_unknown_price(provider, register, elicit):
    register(gpt(speed="fast"))
    assert "needs a price for m (with speed)" in elicit("--budget", 1, status=1)
    assert provider.requests == []


@pytest.mark.parametrize(
    ("name", "base", "options", "n_sent", "per_million"),
    [
        ("openai/gpt-5.4", None, {}, 272_000, (2.5, 15)),
        ("openai/gpt-5.4", None, {}, 272_001, (5, 22.5)),
        ("openai/gpt-5.4", None, {"service_tier": "flex"}, 300_000, (2.5, 11.25)),
        ("openai/gpt-5.4", None, {"service_tier": "priority"}, 300_000, (10, 45)),
        ("openai/gpt-5.4", "https://eu.api.openai.com/v1", {}, 1, (2.75, 16.5)),
        ("vertex_ai/gemini-3.5-flash", None, {"vertex_location": "global"}, 1, (1.5, 9)),
        ("vertex_ai/gemini-3.5-flash", None, {"vertex_location": "us-east5"}, 1, (1.65, 9.9)),
    ],
)
def test_a_long_prompt_or_one_region_costs_more(name, base, options, n_sent, per_million):
    prices = prices_of(Model(model_id="m", litellm_model=name, api_base=base), options)
    expected = (n_sent * per_million[0] + 1000 * per_million[1]) / 1e6
    assert prices.of(n_sent, 1000) == pytest.approx(expected)
