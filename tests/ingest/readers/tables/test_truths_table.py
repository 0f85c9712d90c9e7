import re
import shutil
from datetime import datetime

import pytest

from tests.ingest.readers.stored import as_stored, truths
from tests.support import cli, query, value, write_lines
from warehouse.study.folder import StudyFolder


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
    assert as_stored(study).quantities["q"].resolved_on == datetime(2027, 3, 18)


def test_a_later_table_revises_an_earlier_one_but_nothing_that_was_typed(study, load):
    load(["quantity_id,true_value", "q,15", "e,no"])
    file = study / "quantities.csv"
    file.write_text(file.read_text().replace("event,", "event,yes"))
    output = load(["quantity_id,true_value", "q,22", "e,0", "typed,8"])
    assert "1 revised" in output
    assert "keeps its own true_value for e (1, not 0), typed (7, not 8)" in output
    assert truths(study) == {"q": 22, "e": 1, "typed": 7}


def test_register_adds_its_questions(study, load):
    load(["id,true_value", "rain,3", "cut,No"], "--register", "--column", "quantity_id=id")
    quantities = as_stored(study).quantities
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
        (["e,0.5"], [], "line 2: .*e is an event"),
        (["q,1"], ["--round", "may"], "--round does not apply to .*a table of true values"),
        (["q,1"], ["--set", "scale=log"], "--set scale does not apply"),
    ],
)
def test_a_mistake_changes_nothing(study, load, lines, options, message):
    before = (study / "quantities.csv").read_bytes()
    assert re.search(message, load(["quantity_id,true_value", *lines], *options, status=1))
    assert (study / "quantities.csv").read_bytes() == before
    assert truths(study) == {"q": None, "e": None, "typed": 7}


def test_answers_that_lack_their_respondent_are_not_taken_for_truths(study, tmp_path):
    file = write_lines(tmp_path / "a.csv", "quantity_id,p05,p50,p95,true_value", "q,1,2,3,2")
    assert "--set model_id=NAME" in cli("import", file, "--study", study, status=1)


@pytest.fixture
def give(study, tmp_path):
    """Import a table of true values under a name of its own."""

    def give(name, *rows, header="quantity_id,true_value"):
        return cli("import", write_lines(tmp_path / name, header, *rows), "--study", study)

    return give


@pytest.mark.parametrize("blank", ["", "N/A", "NA"])
@pytest.mark.parametrize("later", ["first.csv", "second.csv"])
def test_a_later_table_withdraws_a_truth_and_no_file_changes(study, give, blank, later):
    before = (study / "quantities.csv").read_bytes()
    give("first.csv", "q,15,Census", "e,yes,", header="quantity_id,true_value,true_value_source")
    assert as_stored(study).quantities["q"].true_value_source == "Census"
    assert "1 withdrawn (q)" in give(later, f"q,{blank}", f"typed,{blank}")
    assert truths(study) == {"q": None, "e": 1, "typed": 7}
    assert (study / "quantities.csv").read_bytes() == before


def test_a_retraction_brings_back_what_stood_before(study, give, tmp_path):
    give("first.csv", "q,15,2027-01-01", header="quantity_id,true_value,resolved_on")
    give("second.csv", "q,22", "e,no")
    for option, name, expected in (
        ("--retract", "second.csv", (15, None, datetime(2027, 1, 1))),
        ("--retract", "first.csv", (None, None, None)),
        ("--restore", "second.csv", (22, 0, None)),
        ("--restore", "first.csv", (22, 0, datetime(2027, 1, 1))),
    ):
        cli("import", option, tmp_path / name, "--study", study)
        q, e, _ = as_stored(study).quantities.values()
        assert (q.true_value, e.true_value, q.resolved_on) == expected


def test_the_same_table_adds_nothing_unless_another_has_come_between(study, give):
    for _ in range(2):
        give("first.csv", "q,15", "e,")
    assert value(study, "select count(*) from raw.imports") == 1
    give("second.csv", "q,22")
    assert "1 revised" in give("first.csv", "q,15", "e,")
    assert truths(study)["q"] == 15


ANSWERS = "model_id,quantity_id,p05,p50,p95,true_value,group"


def test_a_table_of_answers_takes_its_truths_and_groups_with_it(study, load, tmp_path):
    load([ANSWERS, "ann,q,1,2,3,15,experts", "ann,new,1,2,3,4,experts"], "--register")
    assert as_stored(study).models["ann"].group == "experts"
    cli("import", "--retract", "1", "--study", study)
    assert as_stored(study).models["ann"].group is None
    assert truths(study) == {"q": None, "e": None, "typed": 7, "new": None}
    load([ANSWERS, "ann,q,1,2,3,16,students", "ann,new,1,2,3,4,students"], "--register")
    assert as_stored(study).models["ann"].group == "students"
    output = load([ANSWERS, "ann,q,1,2,3,17,students", "ann,new,1,2,3,,students"])
    assert "1 revised (q), 1 withdrawn (new)" in output


def test_answers_neither_undo_a_correction_nor_withdraw_anothers_truth(study, load, give):
    load([ANSWERS, "ann,q,1,2,3,15,", "ann,new,1,2,3,4,"], "--register")
    give("annulled.csv", "q,N/A")
    give("bob.csv", "m,new,1,2,3,,", header=ANSWERS)
    output = load([ANSWERS, "ann,q,1,2,3,15,", "ann,new,1,2,3,4,", "m,q,1,2,3,15,"], "--register")
    assert "another imported table decides the true_value of q (none, not 15)" in output
    assert truths(study) == {"q": None, "e": None, "typed": 7, "new": 4}


def test_in_one_command_the_table_of_truths_has_the_last_word(study, tmp_path):
    answers = write_lines(tmp_path / "a.csv", ANSWERS, "m,q,1,2,3,15,")
    annulled = write_lines(tmp_path / "t.csv", "quantity_id,true_value", "q,N/A")
    assert "1 new" not in cli("import", annulled, answers, "--register", "--study", study)
    assert truths(study)["q"] is None


def test_a_truth_follows_a_question_that_is_renamed(study, give):
    give("first.csv", "q,15")
    write_lines(study / "quantities.csv", "quantity_id,name,definition,former_ids", "r,Q,D,q")
    assert truths(study) == {"r": 15}
    give("second.csv", "r,")
    assert truths(study) == {"r": None}


def test_a_number_is_no_truth_of_what_has_become_an_event(study, give):
    give("first.csv", "q,15")
    write_lines(study / "quantities.csv", "quantity_id,name,definition,kind", "q,Q,D,event")
    assert "an import gave it the true value 15" in cli("status", "--study", study, status=1)
    give("second.csv", "q,yes")
    assert truths(study) == {"q": 1}


def test_elicit_skips_a_question_whose_imported_date_has_passed(study, give):
    give(
        "first.csv",
        "q,15,2001-01-01",
        "e,1,2001-01-01",
        "typed,,2001-01-01",
        header="quantity_id,true_value,resolved_on",
    )
    assert "Skipped 3 resolved questions" in cli("elicit", "--dry-run", "--study", study)


def test_a_merge_copies_truths_and_groups_and_a_retraction_undoes_that(study, load, tmp_path):
    ours = shutil.copytree(study, tmp_path / "ours")
    load([ANSWERS, "ann,q,1,2,3,15,experts"], "--register")
    for _ in range(2):
        cli("import", study, "--register", "--study", ours)
    assert (truths(ours)["q"], as_stored(ours).models["ann"].group) == (15, "experts")
    assert value(ours, "select count(*) from raw.attributes") == 2
    cli("import", "--retract", study, "--study", ours)
    assert truths(ours)["q"] is None


def test_every_truth_that_cannot_be_scored_is_named_with_the_way_out(study, load):
    rows = ["a,yes", "e,0.5", "b,annulled", "c,CANCEL", "q,above_upper_bound"]
    output = load(["quantity_id,true_value", *rows], "--register", status=1)
    assert re.findall(r"line (\d): true_value is '(.*?)'", output) == [
        ("3", "0.5"),
        ("4", "annulled"),
        ("5", "CANCEL"),
        ("6", "above_upper_bound"),
    ]
    assert "To leave a question unscored" in output
    assert list(StudyFolder.open(study).quantities) == ["q", "e", "typed"]


@pytest.mark.parametrize("cell", ["annulled", "0.5"])
def test_a_typed_truth_that_cannot_be_scored_gets_the_same_way_out(study, cell):
    write_lines(
        study / "quantities.csv",
        "quantity_id,name,definition,kind,true_value",
        f"e,E,D,event,{cell}",
    )
    assert re.search(
        "line 2: .*unscored.*empty the cell", cli("status", "--study", study, status=1)
    )


@pytest.mark.slow
def test_a_build_uses_imported_truths_and_goes_stale_when_they_change(study, load, give):
    load([ANSWERS, "m,q,1,2,3,15,experts", "m,typed,1,2,3,8,experts"], "--register")
    cli("build", "--quick", cwd=study)
    found = "select quantity_id, true_value, true_value_source from panel_quantities order by all"
    assert query(study, found) == [
        ("e", None, None),
        ("q", 15, "An imported table"),
        ("typed", 7, None),
    ]
    assert "Warning" not in cli("sql", "from panel_quantities", "--study", study)
    give("later.csv", "q,")
    assert "Warning" in cli("sql", "from panel_quantities", "--study", study)
