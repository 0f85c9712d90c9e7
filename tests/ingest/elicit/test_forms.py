"""Points, intervals and replies in text, as they are asked for."""

import json
import shutil

import pytest

from tests.provider import Act
from tests.support import build_marts, cli, query, write_csv, write_lines

INTERVAL = '{"lower": 1, "upper": 4}'
DEMANDS = ("response_format", "tool_choice", "toolConfig", "json", "format")


@pytest.fixture
def setting(study):
    """Give the study one question, and these lines as its study.toml."""
    question = {"quantity_id": "q", "name": "Q", "definition": "The price."}
    write_csv(study / "quantities.csv", [question])
    return lambda *lines: write_lines(study / "study.toml", *lines)


def prompt_of(request):
    return request.body["messages"][-1]["content"]


def say(provider, text, **options):
    provider.otherwise = lambda request: Act(text, **options)


def factor(study, name, **levels):
    rows = [{"factor": name, "level": level} | cells for level, cells in levels.items()]
    write_csv(study / "factors.csv", rows)


def test_a_point_is_asked_for_by_the_prompt_and_the_schema(provider, setting, elicit, stored):
    setting('answer = "point"')
    say(provider, '{"point": 3}')
    shown = elicit("--dry-run")
    elicit()
    [request] = provider.requests
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["interpretation", "point", "citations", "reasoning_summary"]
    assert json.dumps(schema) in shown
    assert '- "point": your estimate' in prompt_of(request)
    assert "quantile" not in prompt_of(request)
    assert [row["levels_ppm"] for row in stored("responses")] == [[500_000]]


def test_levels_vary_the_answer_and_its_confidence(study, provider, setting, elicit, stored):
    setting('answer = "interval"')
    three = {"answer": "quantiles", "quantiles": "2,5; 50; 97,5"}
    factor(study, "ask", half={"confidence": "50%"}, most={"confidence": 99}, three=three)
    say(provider, '{"lower": 1, "upper": 4, "p2.5": 1, "p50": 2, "p97.5": 4}')
    assert "Warning" not in elicit("--all-arms")
    asked = {tuple(row["levels_ppm"]): row["prompt"] for row in stored("responses")}
    assert len(asked) == 3
    assert "your 50% interval" in asked[250_000, 750_000]
    assert "chance of 0.5%" in asked[5_000, 995_000]
    assert '"p2.5", "p50" and "p97.5"' in asked[25_000, 500_000, 975_000]


@pytest.mark.parametrize(
    "name",
    ["openai/gpt-5.4", "anthropic/claude-sonnet-4-6", "gemini/gemini-3.6-flash", "ollama_chat/m"],
)
def test_the_mechanism_text_demands_no_json(provider, setting, register, elicit, stored, name):
    setting('answer = "point"')
    register({"litellm_model": name, "mechanism": "text"})
    say(provider, "It has risen.\n**Answer:** 3")
    elicit()
    [request] = provider.requests
    assert not [word for word in DEMANDS if word.lower() in request.raw.decode().lower()]
    [response] = stored("responses")
    assert response["prompt"].endswith("\nAnswer: NUMBER")
    assert response["failure_class"] is None


@pytest.mark.parametrize(
    ("lines", "kind", "form"),
    [
        ([], "number", "p05: P05\np25: P25\np50: P50\np75: P75\np95: P95"),
        (['answer = "interval"', "confidence = 80"], "number", "Interval: [LOWER, UPPER]"),
        (['answer = "point"', 'reply_pattern = "<a>$point</a>"'], "number", "<a>NUMBER</a>"),
        (['answer = "point"', 'reply_pattern = "<a>$point</a>"'], "event", "Answer: OPTION"),
        (['reply_pattern = "Chance: $percent%"'], "event", "0 to 100):\nChance: NUMBER%"),
    ],
)
def test_the_built_in_prompt_shows_the_pattern(study, setting, register, elicit, lines, kind, form):
    setting(*lines)
    write_lines(study / "quantities.csv", "quantity_id,name,definition,kind", f"q,Q,It.,{kind}")
    register({"mechanism": "text"})
    shown = elicit("--dry-run")
    assert f"{form}\n" in shown
    assert "JSON" not in shown
    assert "Warning" not in shown


def test_a_dry_run_names_an_example_that_matches_the_pattern(study, setting, register, elicit):
    setting('answer = "point"')
    register({"mechanism": "text"})
    write_lines(study / "prompt.txt", "Estimate $name. End as in 'Answer: 42'.")
    assert 'matches the reply pattern, such as "Answer: 42"' in elicit("--dry-run")


@pytest.mark.parametrize(
    "edit", [['answer = "point"'], ['answer = "interval"', "confidence = 50"], []]
)
def test_an_answered_arm_keeps_its_form(provider, setting, register, elicit, edit):
    setting('answer = "interval"', "confidence = 90")
    say(provider, INTERVAL)
    elicit()
    setting(*edit)
    register({}, {"model_id": "new", "mechanism": "text"})
    assert "has changed since it was answered" in elicit(runs=2, status=1)
    assert len(provider.requests) == 1


def test_a_template_may_not_ask_for_another_confidence(study, provider, setting, elicit):
    setting('answer = "interval"', "confidence = 99")
    write_lines(study / "prompt.txt", "Give a 90% interval for $name, with the keys $keys.")
    assert "does not ask for an interval at 99%" in elicit(status=1)
    write_lines(study / "prompt.txt", "Give a $confidence% interval for $name, as $keys.")
    say(provider, INTERVAL)
    elicit()
    assert prompt_of(*provider.requests) == 'Give a 99% interval for Q, as "lower" and "upper".'


def test_imported_points_are_not_topped_up_with_quantiles(study, setting, elicit, tmp_path):
    table = write_lines(tmp_path / "old.csv", "model_id,quantity_id,point", "m,q,3")
    cli("import", table, "--study", study)
    assert "the answer was a point, and is now the quantiles" in elicit(runs=2, status=1)


def test_earlier_answers_get_the_level_that_they_were_asked_at(study, provider, setting, elicit):
    setting('answer = "interval"', "confidence = 90")
    say(provider, INTERVAL)
    elicit()
    factor(study, "confidence", narrow={"confidence": 50}, wide={"confidence": 90})
    elicit("--all-arms")
    assert ["your 50%" in prompt_of(request) for request in provider.requests] == [False, True]


def test_a_corrected_pattern_rereads_replies_and_keeps_their_prompt(
    study, provider, setting, register, elicit
):
    setting('answer = "point"')
    register({"mechanism": "text"})
    say(provider, "Estimate = 3")
    assert "no_match" in elicit(status=1)
    n_bought = len(provider.requests)
    setting('answer = "point"', 'reply_pattern = "Estimate = $point"')
    assert f"{n_bought} filled" in cli("status", "--study", study)
    assert "Nothing to ask for" in elicit(runs=n_bought)
    assert "keep their prompt, which asks for 'Answer: $point'" in elicit(runs=n_bought + 1)
    assert len(provider.requests) == n_bought + 1
    assert len(set(map(prompt_of, provider.requests))) == 1
    setting('answer = "point"')
    assert "no longer reads 1 of those that were usable" in elicit("--dry-run")


def test_a_merge_carries_text_and_needs_the_same_way_of_reading(
    study, provider, setting, register, elicit, tmp_path
):
    setting('answer = "point"')
    ours = shutil.copytree(study, tmp_path / "ours")
    setting('answer = "point"', 'decimal_mark = "."')
    register({"mechanism": "text"})
    say(provider, "Answer: 12,400")
    elicit()
    shutil.copy(study / "models.csv", ours)
    assert "decimal_mark of the study is not set here" in cli(
        "import", study, "--study", ours, status=1
    )
    shutil.copy(study / "study.toml", ours)
    assert "1 more usable answers" in cli("import", study, "--study", ours)


@pytest.mark.parametrize(
    ("lines", "cells", "problem"),
    [
        (
            ["runs = 2", 'reply_pattern = "A: $n"'],
            {},
            "study.toml, line 2: reply_pattern has the unknown",
        ),
        (['reply_pattern = "A: $point"'], {}, 'asked for. Set answer = "point"'),
        (['answer = "interval"'], {}, "study.toml, line 1: an interval needs a confidence"),
        ([], {"reply_pattern": "A: (.*)"}, "factors.csv, line 3: reply_pattern has no placeholder"),
        ([], {"reply_pattern": "$lower-$upper"}, "factors.csv, line 3: reply_pattern has $lower"),
        ([], {"confidence": 99}, "factors.csv, line 3: confidence counts only where answer is"),
        (
            [],
            {"answer": "interval", "confidence": 100},
            "line 3: confidence should be a percentage",
        ),
    ],
)
def test_a_bad_setting_is_refused_with_its_line(study, setting, elicit, lines, cells, problem):
    setting(*lines)
    factor(study, "ask", usual={}, other=cells)
    assert problem in elicit(status=1)


@pytest.mark.slow
def test_a_build_reads_each_reply_as_eliciting_does(study, provider, setting, register, elicit):
    setting('answer = "interval"', 'reply_pattern = "Range: $lower to $upper"')
    factor(study, "ask", half={"confidence": 50}, most={"confidence": 99})
    register({"model_id": "json"}, {"model_id": "text", "mechanism": "text"})
    texts = iter(["From 1 to 4, or from 2 to 3", "From 1 to 4", *["Range: 1 to 4"] * 2])
    provider.otherwise = lambda r: Act(INTERVAL if "response_format" in r.body else next(texts))
    elicit()
    elicit("--all-arms")
    setting('answer = "interval"', 'reply_pattern = "From $lower to $upper"')
    assert "3 filled" in cli("status", "--study", study)
    factor(study, "ask", half={"confidence": 50}, most={"confidence": 95})
    build_marts(study, ["int_edits_checked", "int_prompts_checked"])
    half, most = [250_000, 750_000], [5_000, 995_000]
    columns = "model_id, levels, written_quantiles, failure_class"
    assert query(study, f"select {columns} from intermediate.int_attempts_parsed order by all") == [
        ("json", most, [1, 4], None),
        ("json", half, [1, 4], None),
        ("text", most, None, "no_match"),
        ("text", half, [1, 4], None),
        ("text", half, None, "ambiguous"),
        ("text", half, None, "no_match"),
    ]
    assert query(study, "select issue, arm from intermediate.int_edits_checked") == [
        ("arm_changed", "ask=most")
    ]
    assert query(study, "from intermediate.int_prompts_checked") == []
