import re
from datetime import datetime

import pytest

from tests.support import cli, write_lines
from warehouse.study.folder import StudyFolder


def truths(study):
    return {key: each.true_value for key, each in StudyFolder.open(study).quantities.items()}


@pytest.fixture(autouse=True)
def questions(study):
    header = "quantity_id,name,definition,kind,true_value"
    write_lines(study / "quantities.csv", header, "q,Q,D,,", "e,E,D,event,", "typed,T,D,,7")


@pytest.mark.parametrize(
    "lines",
    [
        ["quantity_id,true_value,resolved_on", "q,1234.5,2027-03-18", "e,1,", "typed,,"],
        ["Results;;", "Quantity ID;True value;Resolved on", "Q;1.234,5;18.03.2027", "e;Yes;"],
        ["resolved_on\ttrue_value\tquantity_id", "3/18/2027\t1,234.50\tq", "\tTRUE\te"],
    ],
)
def test_it_imports_by_itself_however_it_is_saved(study, load, lines):
    output = load(lines)
    assert "2 new" in output
    assert "3 of 3 questions have a true value" in output
    assert truths(study) == {"q": 1234.5, "e": 1, "typed": 7}
    assert StudyFolder.open(study).quantities["q"].resolved_on == datetime(2027, 3, 18)


def test_a_later_table_revises_an_earlier_one_but_nothing_that_was_typed(study, load):
    load(["quantity_id,true_value", "q,15", "e,no"])
    file = study / "quantities.csv"
    file.write_text(file.read_text().replace("event,0", "event,yes"))
    output = load(["quantity_id,true_value", "q,22", "e,0", "typed,8"])
    assert "1 revised" in output
    assert "keeps its own true_value for e (1, not 0), typed (7, not 8)" in output
    assert truths(study) == {"q": 22, "e": 1, "typed": 7}


def test_register_adds_its_questions(study, load):
    load(["id,true_value", "rain,3", "cut,No"], "--register", "--column", "quantity_id=id")
    quantities = StudyFolder.open(study).quantities
    assert [(quantities[key].kind, quantities[key].true_value) for key in ("rain", "cut")] == [
        ("number", 3),
        ("event", 0),
    ]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["q,1", "new,2"], [], "quantities.csv lacks new"),
        (["q,1", "Q,2"], [], "line 3: true_value is 2 for q, but 1 on an earlier line"),
        (["q,yes"], [], "line 2: .*q is a number"),
        (["e,0.5"], [], "line 2: e is an event"),
        (["q,1"], ["--round", "may"], "--round does not apply to .*a table of true values"),
        (["q,1"], ["--set", "scale=log"], "--set scale does not apply"),
    ],
)
def test_a_mistake_changes_nothing(study, load, lines, options, message):
    before = (study / "quantities.csv").read_bytes()
    assert re.search(message, load(["quantity_id,true_value", *lines], *options, status=1))
    assert (study / "quantities.csv").read_bytes() == before


def test_answers_that_lack_their_respondent_are_not_taken_for_truths(study, tmp_path):
    file = write_lines(tmp_path / "a.csv", "quantity_id,p05,p50,p95,true_value", "q,1,2,3,2")
    assert "--set model_id=NAME" in cli("import", file, "--study", study, status=1)
