"""Importing a survey: personas as ids, their traits, and tables with a row for each person."""

import json
import shutil

import pytest

from ingest.storage.opening import open_study
from tests.support import cli, query, read_csv, record, write_lines
from warehouse.building.stamps import fingerprint
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.traits import numeric_traits

WIDE = (
    "persona_id,age,group,Hours,drink,vote",
    "p1,34,north,40,tea,yes",
    "p2,51,south,NA,None,no",
    "007,,north,37.5,,yes",
)


@pytest.fixture
def asked(study):
    write_lines(
        study / "quantities.csv",
        "quantity_id,name,definition,kind,options",
        "hours,Hours,Weekly.,,",
        "drink,Drink,Which?,choice,tea;coffee;none",
        "vote,Vote,Will you?,event,",
    )
    return study


def answers(study):
    rows = query(
        study,
        "select model_id, persona_id, quantity_id, record ->> 'raw_response' from raw.responses "
        "semi join raw.active_imports using (import_id)",
    )
    return {(m, p, q): next(iter(json.loads(text).values())) for m, p, q, text in rows}


def load(study, *lines, options=("--register",), status=0):
    table = write_lines(study.parent / "people.csv", *lines)
    return cli("import", table, "--study", study, *options, status=status)


def test_a_row_for_each_person_gives_answers_traits_and_a_benchmark(asked):
    output = load(asked, *WIDE)
    assert output.count("taken as traits: age, group") == 1
    assert answers(asked) == {
        ("people", "p1", "hours"): 40,
        ("people", "007", "hours"): 37.5,
        ("people", "p1", "drink"): "tea",
        ("people", "p2", "drink"): "None",
        ("people", "p1", "vote"): "yes",
        ("people", "p2", "vote"): "no",
        ("people", "007", "vote"): "yes",
    }
    assert sorted(tuple(row.values()) for row in read_csv(asked / "personas.csv")) == [
        ("007", "", "north"),
        ("p1", "34", "north"),
        ("p2", "51", "south"),
    ]
    assert StudyFolder.open(asked).models["people"].is_benchmark


def test_the_same_people_in_another_order_and_shape_add_nothing(asked):
    load(asked, *WIDE)
    assert "7 lines were stored already" in load(asked, WIDE[0], *WIDE[:0:-1])
    long = ("persona_id,quantity_id,point", "007,hours,37.5", "P1,hours,40", "p3,hours,20")
    assert "Imported 1 responses" in load(asked, *long)
    cli("import", "--retract", asked.parent / "people.csv", "--study", asked)
    assert answers(asked) == {}


def test_a_column_that_differs_within_a_person_is_no_trait(asked):
    write_lines(asked / "quantities.csv", "quantity_id,name,definition", "a,A,A.", "b,B,B.")
    lines = ("persona_id,quantity_id,point,age,seconds", "p1,a,1,34,5", "p1,b,2,34,9")
    assert "stored, but not used: seconds" in load(asked, *lines)
    assert read_csv(asked / "personas.csv") == [{"persona_id": "p1", "age": "34"}]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (("persona_id,hours", "p9,3"), (), "personas.csv lacks p9"),
        (("persona_id,hours", "p9,3", "p9,4"), ("--register",), "would refill the persona p9"),
        (("persona_id,age,hours", "p2,15,3"), (), "line 2: age is '15' for p2, but '51'"),
        (("model_id,quantity_id,point", "people,hours,3"), (), "with and without a persona_id"),
        (("persona_id,hours", "p1,40", ",3"), (), "line 3: persona_id is empty"),
        (("persona_id,hrs", "p1,3"), (), "no heading is the id of a question"),
    ],
)
def test_what_would_confuse_people_is_refused(asked, lines, options, message):
    load(asked, *WIDE)
    before = answers(asked), (asked / "personas.csv").read_bytes()
    assert message in load(asked, *lines, options=options, status=1)
    assert (answers(asked), (asked / "personas.csv").read_bytes()) == before


def test_results_with_a_prompt_for_each_persona_make_one_cell(study):
    lines = (record(1, persona_id=n, prompt=f"You are {n}.") for n in (1, 2))
    cli("import", write_lines(study / "runs.jsonl", *lines), "--study", study, "--register")
    assert query(study, "select persona_id from raw.responses order by all") == [("1",), ("2",)]
    assert list(StudyFolder.open(study).personas) == ["1", "2"]


def test_a_persona_that_lost_its_row_is_named_and_former_ids_finds_it(asked):
    load(asked, *WIDE)
    write_lines(asked / "personas.csv", "persona_id", "p1", "p2", "7")
    assert "personas.csv has no row for 007 (2 answers)" in cli("status", "--study", asked)
    write_lines(asked / "personas.csv", "persona_id,former_ids", "p1,", "p2,", "7,007")
    assert "no row" not in cli("status", "--study", asked)


def test_a_merge_brings_personas_and_refuses_one_that_is_another_there(asked, tmp_path):
    load(asked, *WIDE[:3])
    copy = shutil.copytree(asked, tmp_path / "copy")
    load(copy, WIDE[0], WIDE[3])
    merge = ("import", copy, "--study", asked, "--register")
    typed = (copy / "personas.csv").read_text()
    (copy / "personas.csv").write_text(typed.replace("34", "43"))
    assert "The age of p1 is '34' here and '43' there" in cli(*merge, status=1)
    (copy / "personas.csv").write_text(typed)
    cli(*merge)
    assert answers(asked) == answers(copy)
    assert StudyFolder.open(asked).personas["007"].labels["group"] == "north"


CLEAN = 'persona_id,income,zip,story\np1,"52,000.5",007,"=1+1; $age {{ 1 }}"\np2,900,010,"1,5"\n'
GERMAN = 'Leute\n\nPersona ID;Income;ZIP;Story\np1;52.000,5;007;"=1+1; $age {{ 1 }}"\n;;;\np2;900;010;1,5\n'


@pytest.mark.parametrize(("text", "encoding"), [(CLEAN, "utf-8-sig"), (GERMAN, "utf-16")])
def test_personas_read_the_same_however_they_are_saved(study, text, encoding):
    (study / "personas.csv").write_text(text, encoding=encoding)
    personas = list(StudyFolder.open(study).personas.values())
    assert [persona.labels for persona in personas] == [
        {"income": "52,000.5", "zip": "007", "story": "=1+1; $age {{ 1 }}"},
        {"income": "900", "zip": "010", "story": "1,5"},
    ]
    assert [numbers["income"] for numbers in numeric_traits(personas)] == [52000.5, 900]


def test_traits_are_added_in_the_files_own_spelling(asked):
    write_lines(asked / "personas.csv", "persona_id;size", "p1;1,5")
    load(asked, "persona_id,size,weight,hours", "p1,1.50,0.5,3", "p2,2.5,1.5,4")
    labels = [persona.labels for persona in StudyFolder.open(asked).personas.values()]
    assert labels == [{"size": "1.5", "weight": "0.5"}, {"size": "2.5", "weight": "1.5"}]


def test_a_number_that_nothing_settles_is_refused(study):
    write_lines(study / "personas.csv", "persona_id;income", "p1;900", "p2;52.000")
    with pytest.raises(StudyError, match=r"line 3: income .* is ambiguous"):
        StudyFolder.open(study)


@pytest.mark.parametrize("others", ["q10,q11,q12", "w1_q10,w1_q11,w1_q12"])
def test_a_surveys_numbered_questions_are_no_quantiles(asked, others):
    load(asked, f"persona_id,hours,vote,{others}", "p1,40,1,3,2,1")
    assert answers(asked) == {("people", "p1", "hours"): 40, ("people", "p1", "vote"): 1}


def test_where_may_keep_only_people_who_skipped_a_question(asked):
    load(asked, *WIDE, options=("--register", "--where", "age = 51"))
    assert {quantity for *_, quantity in answers(asked)} == {"drink", "vote"}
    assert "no row meets" in load(asked, *WIDE, options=("--where", "age = 9"), status=1)


def test_traits_are_read_from_all_people_whatever_they_skipped(asked):
    load(asked, "persona_id;height;hours", "p1;1,5;", "p2;1,750;5")
    assert [row["height"] for row in read_csv(asked / "personas.csv")] == ["1.5", "1.750"]


def test_a_column_that_personas_csv_would_refuse_is_no_trait(asked):
    assert "not used: excluded" in load(asked, "persona_id,excluded,personality,hours", "p1,0,a,3")
    assert StudyFolder.open(asked).personas["p1"].labels == {"personality": "a"}


def test_a_merge_says_that_a_personas_second_answer_does_not_count(asked, tmp_path):
    copy = shutil.copytree(asked, tmp_path / "copy")
    load(asked, "persona_id,hours", "p1,40")
    load(copy, "persona_id,hours", "p1,45", "p2,30")
    output = cli("import", copy, "--study", asked, "--register")
    assert "1 more usable answers. Stored but not counted" in output


def test_sorting_the_personas_leaves_a_build_current(asked):
    load(asked, *WIDE)
    header, *rows = (asked / "personas.csv").read_text().splitlines()
    with open_study(StudyFolder(asked)) as connection:
        before = fingerprint(StudyFolder(asked), connection)
        write_lines(asked / "personas.csv", header, *reversed(rows))
        assert fingerprint(StudyFolder(asked), connection) == before


def test_a_programs_mark_for_a_missing_trait_is_empty_and_accents_have_one_form(study):
    lines = ("persona_id,age,school", "p1,NA,e\u0301cole", "p2,NaN,\xe9cole", "p3,#N/A,None")
    write_lines(study / "personas.csv", *lines)
    labels = [tuple(each.labels.values()) for each in StudyFolder.open(study).personas.values()]
    assert labels == [(None, "école"), (None, "école"), (None, "None")]
