"""Each round's prompt carries that round's data."""

import shutil

import pytest

from tests.support import cli, query, write_csv, write_lines
from warehouse.study.folder import StudyFolder

JANUARY = 'December cost $2.90, or "$name" and ${unit} \\1.\n\n\n\n  - {{ 1/0 }}; $$'


def sent(provider):
    return [request.body["messages"][-1]["content"] for request in provider.requests]


def write_context(study, *rows):
    columns = ("quantity_id", "round", "context")
    write_csv(study / "context.csv", [dict(zip(columns, row, strict=True)) for row in rows])


def test_the_default_prompt_changes_by_the_context_alone(study, provider, elicit):
    elicit("--round", "0")
    write_context(study, ("q", "2027-01", JANUARY), ("Q", "2027-02", "It was 3.1%."))
    elicit("--round", "2027-01")
    elicit("--round", "2027-02")
    bare, *filled = sent(provider)
    assert "Context" not in bare
    assert "What it is: A number.\n\nKeep to that reading" in bare
    assert filled == [
        bare.replace("Keep to", f"Context: {text}\n\nKeep to") for text in (JANUARY, "It was 3.1%.")
    ]


def test_own_columns_are_placeholders_and_the_truth_is_not(study, provider, elicit):
    header = "quantity_id,name,definition,Country Name,true_value,review_lower,review_upper"
    write_lines(study / "quantities.csv", header, "a,A,none,Peru,7,1,2", "b,B,none,Chad,8,1,2")
    rows = ("a,,one,", "a,may,,two", "b,,three,four", "b,may,five,")
    write_lines(study / "context.csv", "quantity_id,round,last,target", *rows)
    for name in ("true_value", "review_lower"):
        write_lines(study / "prompt.txt", "$name", f"Is it ${name}?")
        assert f"line 2: {name} is never sent" in elicit("--round", "may", status=1)
    write_lines(study / "prompt.txt", "$country_name: $last, $target")
    elicit("--round", "may")
    assert sorted(sent(provider)) == ["Chad: five, four", "Peru: one, two"]
    write_lines(study / "quantities.csv", header, "a,A,none,Cuba,7,1,2", "b,B,none,Chad,8,1,2")
    write_lines(study / "context.csv", "quantity_id,round,last,target", "b,june,six,seven")
    assert "Not asked: m on a. The prompt has changed" in elicit("--round", "june", status=1)
    assert sent(provider)[2:] == ["Chad: six, seven"]
    write_lines(study / "context.csv", "quantity_id,true_value", "a,7")
    assert "true_value is a column of quantities.csv" in elicit(status=1)


def test_the_dry_run_shows_context_and_names_what_lacks_it(study, elicit):
    write_lines(study / "quantities.csv", "quantity_id,name,definition", "a,A,D", "b,B,D", "c,C,D")
    write_context(study, ("b", "2027-01", "It was 2.9%."))
    shown = elicit("--round", "2027-01", "--dry-run")
    assert "Context: It was 2.9%." in shown
    assert "No context in the round 2027-01 for: a, c." in shown
    write_lines(study / "prompt.txt", "$name?")
    assert "Put $context in a prompt" in elicit("--round", "2027-01", "--dry-run")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("q", "Jan-27", "x"), "has rows for Jan-27, but none for the round 2027-01"),
        (("typo", "", "x"), "quantity_id names 'typo'"),
    ],
)
def test_context_that_would_go_astray_is_refused(study, provider, elicit, row, message):
    write_context(study, row)
    assert message in elicit("--round", "2027-01", status=1)
    assert provider.requests == []


@pytest.mark.parametrize(
    "content",
    [
        b'quantity_id,round,context\nq,may,"5,5% \xe2\x82\xac\nsecond"\n',
        b'Figures\r\n\r\nQuantity ID;Round;Context\r\nQ;May;"5,5% \x80\nsecond"\r\n;;\r\n',
        'context\tround\tquantity_id\r\n"5,5% €\nsecond"\tmay\tq\r\n'.encode("utf-16"),
        b'\xef\xbb\xbfquantity_id,round,context\rq,may,"5,5% \xe2\x82\xac\rsecond"\r',
    ],
)
def test_context_reads_the_same_however_it_is_saved(study, content):
    write_lines(study / "rounds.csv", "round", "may")
    (study / "context.csv").write_bytes(content)
    assert StudyFolder.open(study).contexts.of("q", "may") == {"context": "5,5% €\nsecond"}


@pytest.mark.slow
def test_a_level_may_leave_context_out_and_an_edit_is_flagged(study, provider, elicit, tmp_path):
    write_lines(study / "models.csv", (study / "models.csv").read_text().strip(), "person,none,")
    write_lines(study / "factors.csv", "factor,level,prompt", "data,shown,", "data,hidden,bare.txt")
    write_lines(study / "bare.txt", "Guess $name.")
    write_context(study, ("q", "jan", "One."))
    elicit("--all-arms", "--round", "jan")
    other = shutil.copytree(study, tmp_path / "other")
    write_context(other, ("q", "jan", "One."), ("q", "feb", "Two."))
    cli("elicit", "--all-arms", "--round", "feb", "--runs", 1, "--yes", "--study", other)
    assert "Added 1 row to context.csv" in cli("import", other, "--study", study)
    assert sorted("One." in text or "Two." in text for text in sent(provider)) == [0, 0, 1, 1]
    table = write_lines(tmp_path / "a.csv", "model_id,quantity_id,p05,p50,p95", "person,q,1,2,3")
    cli("import", table, "--round", "jan", "--arm", "people", "--study", study)

    write_context(study, ("q", "jan", "Edited."), ("q", "feb", "Edited."), ("q", "mar", "Three."))
    assert "The context has changed" in elicit(runs=2, status=1)
    write_context(study, ("q", "jan", "Edited."), ("q", "feb", "Two."), ("q", "mar", "Three."))
    elicit("--round", "mar")
    cli("build", "--quick", cwd=study)
    flagged = "select issue, arm, detail like '%context was \"One.\", and is now \"Edited.\"%' from data_issues where issue similar to '.*(changed|protocols|wordings)' order by all"
    assert query(study, flagged) == [
        ("quantity_changed", "main", True),
        ("quantity_changed", "people", True),
    ]
    path = "select list(level order by level_order) from arm_factors semi join cells using (arm) where factor = 'round' and base_arm = 'main'"
    assert query(study, path) == [(["jan", "feb", "mar"],)]


def test_resolved_questions_are_skipped_and_groups_can_be_named(study, provider, elicit):
    rows = ("a,A,D,prices,,2020-01-01", "b,B,D,prices,,2999-01-01", "c,C,D,,cpi,", "d,D,D,,,")
    write_lines(
        study / "quantities.csv", "quantity_id,name,definition,sets,family,resolved_on", *rows
    )
    output = elicit("--quantity", "Prices", "--quantity", "cpi")
    assert "Skipped 1 resolved question: a." in output
    assert sorted(text.split("Quantity: ")[1][0] for text in sent(provider)) == ["B", "C"]
    assert "2 filled, 43 missing" in cli("status", "--study", study)
    assert "not scored: a" in elicit("--quantity", "a")
    assert "--quantity nothing is not in" in elicit("--quantity", "nothing", status=1)


def test_a_resolved_question_is_asked_of_the_models_that_cannot_know(
    study, register, elicit, stored
):
    header = "quantity_id,name,definition,resolved_on"
    write_lines(study / "quantities.csv", header, "q,Q,D,2025-03-31 15:00")
    cutoffs = {"old": "2025-02", "same_day": "2025-03", "new": "2025", "unknown": ""}
    register(*({"model_id": key, "training_cutoff": day} for key, day in cutoffs.items()))
    write_lines(study / "arms.csv", "arm,has_tools", "web,true")
    assert "0 filled, 15 missing" in cli("status", "--study", study)
    output = elicit()
    assert "may be known to same_day, new, unknown" in output
    assert "training_cutoff" in output
    assert "not scored" not in output
    assert "may be known to old" in elicit("--arm", "web")
    assert [each["model_name"] for each in stored("responses")] == ["old"]
