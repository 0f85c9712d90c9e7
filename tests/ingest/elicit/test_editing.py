"""A study that is edited, retracted, restored and merged between its elicitations."""

import random
import shutil

import pytest
from click.testing import CliRunner

from beliefs.cli import main
from ingest.storage.holdings import read_holdings
from tests.provider import Act
from tests.support import cli, query, read_csv, reply, value, write_csv, write_lines
from warehouse.study.folder import StudyFolder

ANSWERS = "select count(*) from raw.responses semi join raw.active_imports using (import_id)"
QUANTITIES = "quantity_id,name,definition,unit,former_ids,is_excluded,topic"


@pytest.mark.parametrize(
    ("column", "text", "was"),
    [
        ("temperature", "0.5", "not set"),
        ("system_message", "Be terse.", "not set"),
        ("reasoning_effort", "low", "not set"),
        ("litellm_model", "openai/n", "openai/m"),
        ("mechanism", "json_object", "json_schema"),
        ("request_options", '{"top_p": 0.5}', "not set"),
        ("max_tokens", "100", "4000"),
    ],
)
def test_a_changed_protocol_is_refused_and_other_cells_are_filled(
    provider, register, elicit, stored, column, text, was
):
    elicit()
    register({column: text}, {"model_id": "other"})
    output = elicit(runs=2, status=1)
    assert f"{column} was {was}, and is now" in output
    assert "new row of models.csv" in output
    assert [each["model_name"] for each in stored("responses")] == ["m", "other", "other"]


def test_more_room_and_settings_that_never_worked_are_no_change(study, provider, register, elicit):
    provider.script = [Act("No.")] * 3
    elicit(status=1)
    register({"mechanism": "json_object"})
    elicit()
    register({"mechanism": "json_object", "max_tokens": 9000, "timeout": 900, "runs": 3})
    assert "Filled 2 of 2" in cli("elicit", "--yes", "--study", study)


def test_a_renamed_model_keeps_its_answers_and_an_orphan_is_mentioned(study, register, elicit):
    elicit(runs=2)
    register({"model_id": "new"})
    for output in (elicit("--dry-run"), cli("status", "--study", study)):
        assert "models.csv has no row for m (2 answers)" in output
    register({"model_id": "new", "former_ids": "m"})
    assert elicit(runs=2) == "Nothing to ask for.\nNext: beliefs build\n"


def test_retracting_paid_answers_asks_first_and_can_be_undone(study, elicit, monkeypatch):
    elicit(runs=3)
    with monkeypatch.context() as patch:
        patch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
        output = cli("import", "--retract", 1, "--study", study, input="n\n", status=1)
    assert ("withdraws 3 paid answers" in output, value(study, ANSWERS)) == (True, 3)
    cli("import", "--retract", 1, "--study", study)
    assert value(study, ANSWERS) == 0
    assert "Restored" in cli("import", "--restore", study / "spool", "--study", study)
    assert value(study, ANSWERS) == 3


def test_restoring_a_file_that_was_imported_again_is_refused(study, tmp_path):
    file = write_lines(tmp_path / "a.csv", "model_id,quantity_id,p05,p50,p95", "m,q,1,2,3")
    cli("import", file, "--study", study)
    cli("import", "--retract", file, file, "--study", study)
    assert "count twice" in cli("import", "--restore", 1, "--study", study, status=1)
    cli("import", "--retract", 2, "--study", study)
    assert "count twice" in cli("import", "--restore", file, "--study", study, status=1)
    cli("import", "--restore", 1, "--study", study)
    assert value(study, ANSWERS) == 1


@pytest.mark.parametrize("is_lost", [False, True])
def test_an_old_or_lost_database_catches_up(study, provider, elicit, is_lost):
    elicit(runs=1)
    last_week = (study / "beliefs.duckdb").read_bytes()
    elicit(runs=4)
    cli("import", "--retract", 1, "--study", study)
    (study / "beliefs.duckdb").unlink()
    if not is_lost:
        (study / "beliefs.duckdb").write_bytes(last_week)
    assert "Nothing to ask for" in elicit(runs=3)
    assert (value(study, ANSWERS), len(provider.requests)) == (3, 4)


def test_a_copy_under_another_protocol_or_with_new_rows_is_refused(
    study, register, elicit, tmp_path
):
    register({"temperature": 1}, {"model_id": "theirs"})
    other = shutil.copytree(study, tmp_path / "other")
    cli("elicit", "--yes", "--runs", 1, "--study", other)
    register()
    elicit()
    output = cli("import", other, "--study", study, status=1)
    assert "temperature is not set here and 1 there" in output
    assert "models.csv lacks theirs" in output
    cli("import", "--retract", 1, "--study", study)
    assert "temperature is not set here" in cli("import", other, "--study", study, status=1)
    register({"temperature": 1})
    assert "it would send" in cli("import", other, "--register", "--study", study)
    assert (value(study, ANSWERS), list(StudyFolder.open(study).models)) == (2, ["m", "theirs"])
    cli("import", "--retract", other, "--study", study)
    assert value(study, ANSWERS) == 0


@pytest.mark.slow
def test_the_marts_are_true_of_the_stored_answers(study, provider, register, elicit, tmp_path):
    asked = ["q,Paris,D,minutes,,,travel", "old,Old,D,,,,", "gone,Gone,D,,,,"]
    write_lines(study / "quantities.csv", QUANTITIES, *asked)
    write_lines(study / "arms.csv", "arm,temperature", "side,1", "dropped,")
    prices = {
        "input_usd_per_mtok": 0,
        "output_usd_per_mtok": 1e4,
        "group": "models",
        "order": "1st",
    }
    register(prices, {"model_id": "warm", "temperature": 0} | prices)
    elicit("--all-arms")
    other = shutil.copytree(study, tmp_path / "other")
    elicit("--model", "m", runs=2)
    cli("elicit", "--yes", "--runs", 3, "--model", "m", "--study", other)
    for _ in range(2):
        cli("import", other, "--study", study)
    register(prices, {"model_id": "warm", "temperature": 2} | prices)
    cli("import", "--retract", 1, "--study", study)
    elicit("--model", "warm")
    cli("import", "--restore", 1, "--study", study)
    edited = ["q,London,D,hours,,,travel", "new,Old,D,,old,,", "gone,Gone,D,,,true,"]
    write_lines(study / "quantities.csv", QUANTITIES, *edited)
    write_lines(study / "arms.csv", "arm,temperature", "side,0.5")
    output = cli("build", cwd=study)

    runs = "select quantity_id, list(run_index order by run_index) from runs where (arm, model_id) = ('main', 'm') and asked_at is not null group by all order by all"
    assert query(study, runs) == [("new", [1, 2, 3, 4]), ("q", [1, 2, 3, 4])]
    assert (
        value(study, "select cost_usd from costs where (arm, model_id) = ('main', 'm')") == 8 * 0.5
    )
    issues = "select distinct issue, coalesce(model_id, quantity_id, arm) from data_issues where issue similar to '.*(protocols|changed|arm)' order by all"
    assert query(study, issues) == [
        ("arm_changed", "side"),
        ("mixed_protocols", "warm"),
        ("quantity_changed", "q"),
        ("unregistered_arm", "dropped"),
    ]
    harness = {
        row["Model"]: row["Sampling"] for row in read_csv(study / "exports/harness-disclosure.csv")
    }
    assert harness["warm"] == "temperature 0.0 / temperature 2.0"
    assert "edited after they were answered" in output
    where = "group = 'models' and order = '1st' and topic = 'travel'"
    assert 'its unit was "minutes", and is now "hours"' in cli(
        "show", "q", "--where", where, "--study", study
    )
    cli("report", "--study", study)
    assert "edited after it was answered" in (study / "report/quantities/q.html").read_text()
    assert "may not mean what their labels say" in (study / "report/index.html").read_text()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_no_sequence_of_commands_loses_a_reply_or_buys_one_twice(
    study, provider, register, tmp_path, seed
):
    rng = random.Random(seed)
    provider.otherwise = lambda request: Act(reply([0, 1, 2, 3, 3 + len(provider.requests)]))
    copies = [study, shutil.copytree(study, tmp_path / "other")]
    bought, backups = {copy: set() for copy in copies}, {}

    def attempt(*arguments):
        result = CliRunner().invoke(
            main, [*map(str, arguments), "--study", str(here)], catch_exceptions=False
        )
        return result.exit_code == 0

    def cell():
        return read_holdings(StudyFolder.open(here)).cell("main", "m", "q")

    def texts(join):
        return [
            text
            for (text,) in query(
                here,
                f"select record ->> 'raw_response' from raw.responses {join} where record ->> 'request_id' is not null",
            )
        ]

    for step in range(24):
        here, there = rng.sample(copies, 2)
        before, n_requests = cell(), len(provider.requests)
        action = rng.choice(
            ["elicit"] * 3
            + ["merge"] * 2
            + ["edit", "import", "retract", "restore", "backup", "lose"]
        )
        if action == "elicit":
            is_done = attempt("elicit", "--yes", "--runs", runs := rng.randint(1, 2 + step // 2))
            new = {request.sent for request in provider.requests[n_requests:]}
            assert len(new) == max(runs - before.n_usable, 0) * is_done
            bought[here] |= new
        elif action == "edit":
            [row] = read_csv(here / "models.csv")
            write_csv(here / "models.csv", [row | {"temperature": rng.choice(["", 1])}])
        elif action == "import":
            lines = ("model_id,quantity_id,run_index,p05,p50,p95", f"m,q,{100 + step},1,2,3")
            assert attempt("import", write_lines(tmp_path / f"{step}.csv", *lines))
        elif action == "merge":
            attempt("import", there)
        elif action in ("retract", "restore"):
            attempt("import", f"--{action}", rng.randint(1, 3))
        elif action == "backup":
            backups[here] = (here / "beliefs.duckdb").read_bytes()
        else:
            counted = sorted(texts("semi join raw.active_imports using (import_id)"))
            (here / "beliefs.duckdb").unlink()
            if here in backups:
                (here / "beliefs.duckdb").write_bytes(backups[here])
            cell()
            assert sorted(texts("semi join raw.active_imports using (import_id)")) == counted
        after, stored = cell(), texts("")
        assert len(stored) == len(set(stored))
        assert all(
            any(text.replace('"', '\\"').encode() in sent for text in stored)
            for sent in bought[here]
        )
        assert after.n_usable == value(here, ANSWERS)
        # Only restoring can mix protocols, and test_the_marts_are_true... shows that to be flagged.
        assert len(after.protocols) <= max(len(before.protocols), 1) or action in (
            "restore",
            "merge",
        )
        assert action != "merge" or not before.protocols or after.protocols == before.protocols
