"""Asking for the chance of an event, beside numbers."""

import shutil

import pytest

from tests.provider import GOOD, Act
from tests.support import cli, write_lines


@pytest.fixture(autouse=True)
def mixed(study, provider):
    rows = ("q,Q,A number.,", "cut,Rate cut,The bank cuts its rate.,event")
    write_lines(study / "quantities.csv", "quantity_id,name,definition,kind", *rows)
    provider.otherwise = lambda request: Act(
        GOOD if b"quantiles" in request.raw else '{"probability": "40%"}'
    )


def prompts(provider):
    return sorted(request.body["messages"][-1]["content"] for request in provider.requests)


def test_each_kind_has_its_prompt_and_its_schema(study, provider, elicit, stored):
    write_lines(study / "context.csv", "quantity_id,context", "cut,Inflation fell.")
    assert elicit("--dry-run").count("--- Prompt") == 2
    assert "Filled 4 of 4" in elicit(runs=2)
    schemas = {
        tuple(request.body["response_format"]["json_schema"]["schema"]["properties"]): text
        for request in provider.requests
        for text in [request.body["messages"][0]["content"]]
    }
    event = schemas.pop(("interpretation", "probability", "reasoning_summary"))
    assert "Exactly: The bank cuts its rate.\n\nContext: Inflation fell." in event
    assert ("quantile" in event, len(schemas)) == (False, 1)
    assert {(r["quantity_id"], r["kind"]) for r in stored("responses")} == {
        ("q", "number"),
        ("cut", "event"),
    }
    assert "Nothing to ask for" in elicit(runs=2)
    assert "Filled 2 of 2" in elicit(runs=3)


def test_a_bare_70_is_asked_again_and_0_is_an_answer(provider, elicit, stored):
    provider.script = [Act('{"probability": 70}'), Act('{"probability": 0}')]
    assert "Filled 1 of 1" in elicit("--quantity", "cut")
    assert [r["failure_class"] for r in stored("responses")] == ["not_a_probability", None]


def test_a_study_or_a_level_words_events_apart_from_numbers(study, provider, elicit):
    write_lines(study / "prompt.txt", "Guess $name. $quantiles")
    assert "write event_prompt.txt" in elicit("--dry-run")
    write_lines(study / "event_prompt.txt", "Will $name happen?")
    assert 'has to ask for "probability"' in elicit("--quantity", "cut", status=1)
    write_lines(study / "event_prompt.txt", "Will $name happen? Give $keys.")
    write_lines(study / "a.txt", "Hey, $name? $quantiles")
    write_lines(study / "b.txt", "Hey, the probability of $name?")
    write_lines(study / "factors.csv", "factor,level,prompt", "tone,dry,", "tone,casual,a.txt")
    assert "Name one in the column event_prompt" in elicit("--all-arms", status=1)
    rows = ("tone,dry,,", "tone,casual,a.txt,b.txt")
    write_lines(study / "factors.csv", "factor,level,prompt,event_prompt", *rows)
    elicit("--all-arms")
    assert [text[:24] for text in prompts(provider)] == [
        "Guess Q. Give five quant",
        "Hey, Q? Give five quanti",
        "Hey, the probability of ",
        "Will Rate cut happen? Gi",
    ]


def test_events_merge_and_keep_to_a_budget(study, register, elicit, tmp_path):
    register({"input_usd_per_mtok": 1, "output_usd_per_mtok": 1})
    other = shutil.copytree(study, tmp_path / "other")
    assert "budget" in elicit("--budget", 0.001, status=1)
    cli("elicit", "--yes", "--runs", 2, "--budget", 1, "--study", other)
    assert "4 more usable answers" in cli("import", other, "--study", study)
    assert "Nothing to ask for" in elicit(runs=2)
