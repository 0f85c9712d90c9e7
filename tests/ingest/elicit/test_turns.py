"""Prompts of several turns: what is sent, what is kept, and what it costs."""

import itertools
import json
import re
import shutil

import pytest

from tests.provider import GOOD, Act, failure
from tests.support import cli, reply, write_csv, write_lines

FIRST, LAST = "Is $name above 9?", "Now your estimate.\n$reply_format"


def write_prompt(study, *turns, name="prompt.txt"):
    return write_lines(study / name, "\n--- turn ---\n".join(turns))


def said(request):
    return [message["content"] for message in request.body["messages"]]


@pytest.fixture(autouse=True)
def two_turns(study, provider):
    """Each reply to a turn before the last is numbered, so that conversations can be told apart."""
    write_prompt(study, FIRST, LAST)
    numbers = itertools.count(1)
    provider.otherwise = lambda request: (
        Act() if b"Now your estimate" in request.raw else Act(f"Lower, {next(numbers)}.")
    )


def test_each_run_has_its_own_conversation(study, provider, register, elicit, stored):
    register({"samples_per_request": 4, "system_message": "Be brief."})
    write_prompt(study, FIRST, "Sure?", LAST)
    elicit(runs=3)
    assert [request.body.get("n") for request in provider.requests] == [None] * 9
    lasts = [request for request in provider.requests if "response_format" in request.body]
    assert [[message["role"] for message in last.body["messages"]] for last in lasts] == [
        ["system", "user", "assistant", "user", "assistant", "user"]
    ] * 3
    assert len({said(last)[place] for last in lasts for place in (2, 4)}) == 6
    responses = stored("responses")
    assert [response["raw_response"] for response in responses] == [GOOD] * 3
    assert sorted(
        [text for turn in response["earlier_turns"] for text in turn.values()]
        for response in responses
    ) == sorted(said(last)[1:5] for last in lasts)
    assert "3 filled, 12 missing, 0 failed" in cli("status", "--study", study)


def test_only_the_last_reply_is_read(provider, elicit, stored):
    provider.script = [Act(reply([5, 6, 7, 8, 9]), finish="length"), Act(reply([5, 6, 7, 8, 9]))]
    elicit()
    assert [response["raw_response"] for response in stored("responses")] == [None, GOOD]


def test_a_reply_is_stored_whole_and_sent_back_without_reasoning_or_keys(
    provider, elicit, stored, monkeypatch
):
    monkeypatch.setenv("SOME_API_KEY", "key-of-the-user")
    provider.script = [Act("<think>Hm.</think>\nNo, key-of-the-user. \ud83d\n")]
    elicit()
    assert said(provider.requests[1])[1] == "No, [masked]. ?"
    [turn] = stored("responses")[0]["earlier_turns"]
    assert turn["response_text"] == "<think>Hm.</think>\nNo, [masked]. \ud83d\n"
    assert "key-of-the-user" not in json.dumps(stored("requests"))


@pytest.mark.parametrize(
    "line", ["---turn---", "  --- TURN ---\t", "— Turn —", "----- turn 2 -----", "- - turn - -"]
)
def test_the_line_may_be_typed_in_many_ways(study, elicit, line):
    clean = elicit("--dry-run")
    text = f"{FIRST}\n\n{line}\n\n{LAST}\n".replace("\n", "\r\n")
    (study / "prompt.txt").write_bytes(text.encode("utf-16"))
    assert elicit("--dry-run") == clean
    assert "Is Q above 9?\n\n--- turn 2, after the model's reply ---\n\nNow your" in clean


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["--- turn ---", FIRST, "--- turn ---", LAST], "line 1: a turn is empty"),
        ([FIRST, "--- turn ---", " ", "--- turn ---", LAST], "line 4: a turn is empty"),
        ([FIRST, LAST, "--- turn ---", ""], "line 4: a turn is empty"),
        ([FIRST, "=== turn ===", LAST], "line 2: to start a new turn"),
        ([FIRST, "--- next turn", LAST], "line 2: to start a new turn"),
        ([f"{FIRST} --- turn --- {LAST}"], "line 1: to start a new turn"),
        (["$context", "--- turn ---", FIRST, LAST], "Turn 1 of prompt.txt would be empty for q"),
    ],
)
def test_an_empty_or_mistyped_turn_is_refused(study, provider, elicit, lines, message):
    write_lines(study / "prompt.txt", *lines)
    assert message in elicit(status=1)
    assert provider.requests == []


def test_no_text_but_the_template_makes_a_turn(study, provider, register, elicit):
    text = "One.\n--- turn ---\nTwo."
    write_csv(study / "quantities.csv", [{"quantity_id": "q", "name": text, "definition": "D."}])
    register({"system_message": text})
    provider.script = [Act(text)]
    assert "--- turn --- in a clarification or a system message is sent as typed" in elicit()
    assert [said(request)[:3] for request in provider.requests] == [
        [text, f"Is {text} above 9?"],
        [text, f"Is {text} above 9?", text],
    ]


@pytest.mark.parametrize("act", [Act("No idea."), failure(500), Act(drop=True)])
def test_a_last_turn_that_fails_is_asked_again_alone(provider, elicit, act):
    provider.script = [Act("Lower."), act]
    elicit()
    assert [len(said(request)) for request in provider.requests] == [1, 3, 3]
    assert said(provider.requests[1]) == said(provider.requests[2])


def test_a_conversation_that_keeps_failing_is_started_afresh_by_the_next_command(provider, elicit):
    provider.script = [Act("I will not go on."), *[Act("No.")] * 3]
    assert "Gave up" in elicit(status=1)
    elicit()
    assert [len(said(request)) for request in provider.requests] == [1, 3, 3, 3, 1, 3]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (Act(" "), "empty"),
        (Act("It is", finish="length"), "truncated"),
        (Act("<think>It", finish="length"), "budget_exhausted"),
        (Act("No.", finish="content_filter"), "refusal"),
    ],
)
def test_an_earlier_reply_that_is_not_whole_is_kept_and_not_built_on(
    provider, elicit, stored, act, cause
):
    provider.script = [act]
    elicit()
    assert [said(request)[1:2] for request in provider.requests] == [[], [], ["Lower, 1."]]
    assert [response["failure_class"] for response in stored("responses")] == [cause, None]
    assert stored("requests")[0]["reply_text"] == act.text


@pytest.mark.parametrize(
    ("turns", "changes", "n_requests"),
    [
        ((FIRST, LAST), {"model_id": "renamed", "former_ids": "m"}, 1),
        ((FIRST, f"{LAST}\nThanks."), {}, 1),
        (("Is $name above 8?", LAST), {}, 2),
        ((FIRST, LAST), {"temperature": 0.5}, 2),
    ],
)
def test_a_stored_turn_serves_only_if_it_would_be_asked_alike(
    study, provider, register, elicit, turns, changes, n_requests
):
    provider.script = [Act("Lower."), failure(401)]
    elicit(status=1)
    write_prompt(study, *turns)
    register(changes)
    assert re.search(rf" 1 +{n_requests} +unknown", elicit())
    assert len(provider.requests) == 2 + n_requests


def test_each_turn_has_a_seed_of_its_own(provider, register, elicit):
    register({"request_options": '{"seed": 1}'})
    elicit(runs=2)
    assert len({request.body["seed"] for request in provider.requests}) == 4


def test_the_estimate_counts_the_growing_conversation(study, register, elicit):
    register({"input_usd_per_mtok": 1000, "output_usd_per_mtok": 0, "max_tokens": 100})
    write_prompt(study, "$name " + "a" * 38, "b" * 80, "c" * 120)
    n_tokens = 10 + (10 + 100 + 20) + (10 + 100 + 20 + 100 + 30)
    assert f"about ${2 * n_tokens / 1000:.4f}" in elicit("--dry-run", runs=2)
    register({"input_usd_per_mtok": 0, "output_usd_per_mtok": 1000, "max_tokens": 100})
    assert f"about ${2 * 3 * 100 / 1000:.4f}" in elicit("--dry-run", runs=2)


def test_the_cap_counts_every_turn_and_what_it_cuts_short_goes_on(
    study, provider, register, elicit
):
    register({"input_usd_per_mtok": 0, "output_usd_per_mtok": 1000, "max_tokens": 50})
    assert "Filled 1 of 3 slots, for $0.1500" in elicit("--budget", 0.16, runs=3, status=1)
    output = elicit(runs=3)
    assert "Conversations that go on from a stored reply: 1." in output
    assert "at about $0.1500" in output
    assert len(provider.requests) == 6
    assert "Known spend: $0.3000" in cli("status", "--study", study)


@pytest.mark.parametrize("turns", [("Is $name above 8?", LAST), (f"{FIRST}\n\n{LAST}",)])
def test_editing_a_turn_is_flagged(study, provider, elicit, turns):
    elicit()
    write_prompt(study, *turns)
    assert "The prompt has changed" in elicit(runs=2, status=1)
    assert len(provider.requests) == 2


def test_a_merge_brings_unfinished_conversations_and_refuses_other_turns(
    study, provider, elicit, tmp_path
):
    theirs, reworded = (shutil.copytree(study, tmp_path / name) for name in ("theirs", "reworded"))
    provider.script = [Act("Theirs."), failure(401)]
    cli("elicit", "--study", theirs, "--yes", "--runs", 1, status=1)
    cli("import", theirs, "--study", study)
    elicit()
    assert said(provider.requests[2])[1] == "Theirs."
    write_prompt(reworded, "Is $name above 8?", LAST)
    cli("elicit", "--study", reworded, "--yes", "--runs", 1)
    assert "the prompt for q differs" in cli("import", reworded, "--study", study, status=1)


def test_a_level_can_add_a_turn(study, provider, elicit):
    write_prompt(study, f"$name. {LAST}")
    write_prompt(study, FIRST, LAST, name="anchored.txt")
    write_lines(
        study / "factors.csv", "factor,level,prompt", "anchor,none,", "anchor,9,anchored.txt"
    )
    assert "Warning" not in elicit("--all-arms", "--concurrency", 1)
    assert [len(said(request)) for request in provider.requests] == [1, 1, 3]
