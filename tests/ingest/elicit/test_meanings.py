"""No edit to factors.csv or rounds.csv changes what a stored answer means."""

import json
import re
import shutil

import pytest

from ingest.storage.holdings import read_holdings
from tests.ingest.readers.stored import of_format
from tests.provider import Act
from tests.support import cli, query, reply, write_csv, write_lines
from warehouse.study.folder import StudyFolder

SHIFTS = {"none": 0, "optimist": 1, "pessimist": -2, "gain": 0, "loss": -0.5, "down": -0.5}
MONTHS = {"pilot": 10, "2027-01": 50, "2027-02": 150, "2027-03": 250}
HEADER = "factor,level,system_message,former_ids,is_excluded"


def quantiles(*words):
    middle = sum((SHIFTS | MONTHS).get(word, 0) for word in words)
    return [middle + step for step in (-2, -1, 0, 1, 2)]


def write_factor(study, factor, *levels):
    rows = (f"{factor},{name},{'' if name == 'none' else f'Be: {name}'},," for name in levels)
    write_lines(study / "factors.csv", HEADER, *rows)


@pytest.fixture(params=["elicited", "imported"])
def answer(request, study, register, provider, tmp_path):
    """Return a function that gets a study one answer at each of some levels, in a round."""
    provider.otherwise = lambda sent: Act(
        reply(quantiles(*re.findall(r"(?:Be:|It is) ([\w-]+)", str(sent.body["messages"]))))
    )
    write_lines(study / "study.toml", "runs = 1")

    def answer(folder, factor=None, levels=(None,), in_round=None):
        write_lines(folder / "prompt.txt", "It is $round. $name?" if in_round else "$name?")
        options = ["--study", folder, *(["--round", in_round] if in_round else [])]
        if request.param == "elicited":
            return cli("elicit", "--yes", "--all-arms", *options)
        rows = [
            {"model_id": "m", "quantity_id": "q"}
            | ({factor: level} if factor else {})
            | dict(
                zip(("p05", "p25", "p50", "p75", "p95"), quantiles(level, in_round), strict=True)
            )
            for level in levels
        ]
        return cli("import", write_csv(tmp_path / "answers.csv", rows), *options)

    return answer


def medians(study, factor):
    """Build what says which level each answer is at, and return the medians by level."""
    cli("build", "--quick", cwd=study)
    found = "select level, list(p50) from runs inner join arm_factors using (arm) where factor = ? group by all"
    return dict(query(study, found, factor))


def filled(study):
    return dict(re.findall(r"(?m)^(\S+) +m +(\d+)", cli("status", "--study", study)))


@pytest.mark.slow
def test_levels_keep_their_answers_when_added_to_sorted_and_merged(study, answer, tmp_path):
    write_factor(study, "persona", "optimist", "pessimist")
    other = shutil.copytree(study, tmp_path / "other")
    answer(study, "persona", ["optimist", "pessimist"])
    write_factor(study, "persona", "none", "optimist", "pessimist")  # a control on top
    assert filled(study) == {"main": "0", "persona=optimist": "1", "persona=pessimist": "1"}
    assert re.search(
        "Filled 1 of 1|Imported 1 .* 2 lines were stored already",
        answer(study, "persona", ["none", "optimist", "pessimist"]),
    )
    write_factor(study, "persona", "pessimist", "optimist", "none")  # sorted
    assert "Nothing" in answer(study, "persona", ["none", "optimist", "pessimist"])

    write_factor(other, "persona", "optimist", "none", "pessimist")  # in yet another order
    is_elicited = "Filled" in answer(other, "persona", ["none", "optimist", "pessimist"])
    cli("import", other, "--study", study)
    n = 2 if is_elicited else 1  # the same table adds nothing
    assert medians(study, "persona") == {
        "none": [0] * n,
        "optimist": [1] * n,
        "pessimist": [-2] * n,
    }
    assert query(study, "select distinct p50 from runs where arm = 'main'") == [(-2,)]


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["elicited"], indirect=True)
def test_rounds_keep_their_answers_and_their_order(study, answer):
    for name in MONTHS:
        answer(study, in_round=name)
    write_lines(study / "rounds.csv", "round", *reversed(MONTHS))
    for command in (["status"], ["build"], ["elicit", "--yes"]):
        output = cli(*command, "--study", study, status=1)
        assert "lists 2027-01 before pilot, but pilot was opened first" in output
        assert "in this order: pilot, 2027-01, 2027-02, 2027-03" in output

    write_lines(
        study / "rounds.csv", "round,former_ids", "2027-01,", "February,2027-02", "2027-03,"
    )
    assert re.search(
        r"rounds.csv has no row for pilot \(1 answers\).*former_ids.*is_excluded",
        cli("status", "--study", study),
    )
    assert medians(study, "round") == {"2027-01": [50], "February": [150], "2027-03": [250]}
    [(detail,)] = query(study, "select detail from data_issues where issue = 'unregistered_arm'")
    assert re.search("the round pilot in rounds.csv.*former_ids.*is_excluded", detail)
    draws = cli("priors", "--to", "csv", "--round", "2027-03", "--study", study)
    assert 245 < float(re.findall(r"(?m)(\d+\.\d+)$", draws)[-1]) < 255

    rows = ("pilot,,true", "2027-01,,", "February,2027-02,", "2027-03,,")
    write_lines(study / "rounds.csv", "round,former_ids,is_excluded", *rows)
    assert "Warning" not in cli("status", "--study", study)
    assert filled(study) == {"main": "1", "round=February": "1", "round=2027-03": "1"}


def test_a_level_is_renamed_or_excluded_and_not_deleted(study, answer):
    write_factor(study, "frame", "gain", "loss")
    answer(study, "frame", ["gain", "loss"])
    write_factor(study, "frame", "loss")
    assert re.search(
        r"factors.csv has no row for frame=gain \(1 answers\).*former_ids.*is_excluded",
        cli("status", "--study", study),
    )
    write_lines(study / "factors.csv", HEADER, "frame,gain,Be: gain,,true", "frame,loss,Be: loss,,")
    assert filled(study) == {"main": "1"}
    rows = ("mood,up,Be: gain,frame=gain,", "mood,down,Be: loss,frame=loss,")
    write_lines(study / "factors.csv", HEADER, *rows)
    assert filled(study) == {"main": "1", "mood=down": "1"}
    assert "Nothing" in answer(study, "mood", ["up", "down"])


def test_answers_that_predate_a_factor_keep_its_first_reference(study, answer):
    answer(study)
    write_factor(study, "persona", "none", "optimist")
    assert filled(study)["main"] == "1"
    write_factor(study, "persona", "optimist", "none")
    if (study / "spool").exists():
        (study / "beliefs.duckdb").unlink()
    assert filled(study) == {"main": "0", "persona=none": "1"}
    assert "Imported" not in answer(study)  # a table with no such column is still the same table
    write_factor(study, "other", "none")
    assert filled(study)["main"] == "1"


def test_answers_that_predate_a_factor_are_at_no_level_that_they_never_saw(study, answer):
    answer(study)
    write_factor(study, "persona", "optimist", "none")
    assert filled(study) == {"main": "0", "persona=none": "1"}
    write_factor(study, "persona", "none", "optimist")
    assert filled(study)["main"] == "1"
    assert re.search("Filled 1 of 1|Imported 1 ", answer(study, "persona", ["none", "optimist"]))


@pytest.mark.parametrize(
    ("own", "column", "levels", "expected"),
    [
        ({"system_message": "B"}, "system_message", {"a": "A", "none": "", "b": "B"}, "none"),
        ({"temperature": 1}, "temperature", {"low": 0, "high": 1}, "high"),
        ({}, "mechanism", {"loose": "json_object", "strict": "json_schema"}, "strict"),
        ({}, "clarification", {"told": "In tonnes.", "none": ""}, "none"),
        ({}, "prompt", {"terse": "terse.txt", "same": "copy.txt"}, "same"),
        ({}, "prompt", {"terse": "terse.txt", "none": "", "same": "copy.txt"}, "none"),
    ],
)
def test_the_stored_request_chooses_the_level(
    study, register, elicit, own, column, levels, expected
):
    for name, text in {"prompt": "Guess $name.", "copy": "Guess $name.", "terse": "$name?"}.items():
        write_lines(study / f"{name}.txt", text, "$clarification")
    register(own)
    elicit()
    write_lines(
        study / "factors.csv", f"factor,level,{column}", *(f"f,{k},{v}" for k, v in levels.items())
    )
    assert [arm for arm, n in filled(study).items() if n == "1"] == [f"f={expected}"]


def test_a_factor_that_fits_no_earlier_answer_is_refused(study, provider, elicit):
    elicit()
    write_factor(study, "persona", "optimist", "pessimist")
    for command in (["status"], ["elicit", "--yes"], ["build"]):
        assert "such as the row persona,none" in cli(*command, "--study", study, status=1)
    write_lines(study / "factors.csv", (study / "factors.csv").read_text(), "persona,none,,,true")
    assert "Filled 2 of 2" in elicit("--all-arms")


def test_a_level_that_an_earlier_release_noted_wrongly_is_corrected(study, elicit):
    elicit()
    write_factor(study, "persona", "optimist", "none")
    write_lines(study / "spool/design.json", '{"number": 9, "references": {"persona": "optimist"}}')
    assert filled(study) == {"main": "0", "persona=none": "1"}


def test_a_command_that_sends_nothing_fixes_no_level(study, register, elicit):
    register({"input_usd_per_mtok": 1, "output_usd_per_mtok": 1})
    elicit()
    write_lines(study / "factors.csv", "factor,level", "copy,b", "copy,a")  # both fit
    before = {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}
    elicit("--all-arms", "--dry-run")
    elicit("--all-arms", "--budget", 0, status=1)
    assert filled(study) == {"main": "1", "copy=a": "0"}
    assert {path: path.read_bytes() for path in study.rglob("*") if path.is_file()} == before
    write_lines(study / "factors.csv", "factor,level", "copy,a", "copy,b")
    assert filled(study) == {"main": "1", "copy=b": "0"}


def test_a_written_arm_stays_at_the_levels_that_it_was_asked_at(study, provider, elicit):
    write_factor(study, "persona", "optimist", "none")
    write_lines(study / "arms.csv", "arm,temperature", "cold,0")
    elicit("--all-arms")
    write_factor(study, "persona", "none", "optimist")
    assert "Nothing to ask for" in elicit("--all-arms")
    elicit("--arm", "cold", runs=2)
    assert provider.requests[-1].body["messages"][0]["content"] == "Be: optimist"
    folder = StudyFolder.open(study)
    assert folder.with_history(read_holdings(folder).history).arms["cold"].baseline == (
        "persona=optimist"
    )


def test_a_combination_in_arms_csv_does_not_move_with_the_references(study, elicit):
    header = "factor,level,system_message,temperature"
    write_lines(study / "factors.csv", header, "a,x,X,", "a,y,Y,", "b,1,,1", "b,2,,2")
    write_lines(study / "arms.csv", "arm,is_excluded", "a=y,true")
    assert "Filled 3 of 3" in elicit("--all-arms")
    write_lines(study / "factors.csv", header, "a,x,X,", "a,y,Y,", "b,2,,2", "b,1,,1")
    assert "Name the level, as in a=y,b=1" in elicit("--all-arms", status=1)
    write_lines(study / "arms.csv", "arm,is_excluded", '"b=1,a=y",true')
    assert "Nothing to ask for" in elicit("--all-arms")
    assert "Filled 1 of 1" in elicit("--arm", "b=1, a=x", runs=2)


@pytest.fixture
def format_2(tmp_path):
    return of_format(2, tmp_path)


def check_format_2(study, n_answers=13):
    """Its provider added 1 for a loss, 2 for a skeptic, and 100 for each later round."""
    rows = query(study, "select condition, record ->> 'raw_response' from raw.responses")
    assert len(rows) == n_answers
    for text, response in rows:
        levels = json.loads(text)
        assert json.loads(response)["quantiles"]["p50"] == 10 + sum(
            {"loss": 1, "skeptic": 2, "feb": 100, "mar": 200}.get(levels[factor], 0)
            for factor in ("frame", "persona", "round")
        )


@pytest.mark.slow
def test_a_study_stored_by_format_2_opens_whole(format_2):
    before = query(format_2, "select arm, model_id from raw.responses order by all")
    assert "Warning" not in cli("build", "--quick", cwd=format_2)
    assert query(format_2, "select arm, model_id from runs order by all") == before
    assert (
        query(format_2, "from data_issues where issue like '%arm%' or issue like '%changed'") == []
    )
    check_format_2(format_2)
    options = ("--study", format_2)
    assert "Nothing to ask for" in cli("elicit", "--arm", "persona=skeptic", *options)

    text = (format_2 / "factors.csv").read_text().splitlines()
    write_lines(format_2 / "factors.csv", text[0], *reversed(text[1:]))
    assert "3 lines were stored already" in cli("import", format_2 / "people.csv", *options)
    (format_2 / "beliefs.duckdb").unlink()
    assert "Warning" not in cli("status", *options)
    check_format_2(format_2, n_answers=9)


def test_format_2_is_read_from_its_rows_where_the_files_contradict_them(format_2):
    text = (format_2 / "factors.csv").read_text().splitlines()
    write_lines(format_2 / "factors.csv", text[0], *reversed(text[1:]))
    write_lines(format_2 / "rounds.csv", "round", "mar", "feb", "jan")
    output = cli("status", "--study", format_2, status=1)
    assert "would now mean frame=loss. The stored rows show otherwise" in output
    assert "Put the rounds back in this order: jan, feb" in output
    check_format_2(format_2)


def test_format_2_does_not_give_a_deleted_rounds_answers_to_the_next(format_2):
    write_lines(format_2 / "rounds.csv", "round", "feb", "mar")
    output = cli("status", "--study", format_2)
    assert re.search(r"no row for first \(5 answers\), jan \(2 answers\)", output)
    write_lines(format_2 / "rounds.csv", "round,former_ids", "jan,first", "feb,", "mar,")
    assert "Warning" not in cli("status", "--study", format_2)


@pytest.mark.parametrize(
    ("row", "options", "status"),
    [({}, ["--dry-run"], 0), ({}, ["--budget", 0], 1), ({"api_key_env": "NOT_SET"}, [], 1)],
)
def test_a_command_that_sends_nothing_closes_no_round(
    study, provider, register, elicit, row, options, status
):
    elicit("--round", "may")
    register({"input_usd_per_mtok": 1, "output_usd_per_mtok": 1} | row)
    elicit("--round", "june", *options, status=status)
    assert len(provider.requests) == 1
    assert "The round may is open" in cli("status", "--study", study)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("factors.csv", "frame,loss", "frame,down"),
        ("factors.csv", "frame,", "mood,"),
        ("models.csv", "\nm,", "\nn,"),
        ("quantities.csv", "\nq,", "\nr,"),
    ],
)
def test_nothing_is_bought_after_a_renaming_without_former_ids(
    study, provider, elicit, file, old, new
):
    write_factor(study, "frame", "gain", "loss")
    elicit("--all-arms")
    (study / file).write_text((study / file).read_text().replace(old, new))
    assert "A real run would stop" in elicit("--all-arms", "--dry-run")
    output = elicit("--all-arms", status=1)
    assert re.search(rf"(?s){file} has no row for.*former_ids.*Nothing was sent", output)
    assert len(provider.requests) == 2
