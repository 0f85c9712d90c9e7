"""Kills, full disks, locked folders and damaged files: a clear message, and nothing lost."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.readers.jsonl import read_jsonl
from ingest.storage.secrets import Masker
from tests.support import (
    BIN,
    ROOT,
    build_marts,
    cli,
    exported,
    query,
    record,
    run,
    skip,
    value,
    write_lines,
)
from tests.windows import posix_only
from udfs.answers import parse_reply
from udfs.levels import STANDARD_LEVELS
from warehouse.errors import StudyError
from warehouse.study.sheets import read_sheet

COUNT = "select count(*) from raw.responses"


def limited(name, size):
    """Return a `preexec_fn` that limits a resource. Windows has no such module to import."""
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (size, size))


@pytest.fixture
def stored(study, tmp_path):
    cli("import", write_lines(tmp_path / "first.jsonl", record(0)), "--study", study)
    return study


@pytest.fixture
def many(tmp_path):
    return write_lines(
        tmp_path / "many.jsonl", *(record(n, x=os.urandom(99).hex()) for n in range(1, 9001))
    )


@posix_only
def test_kill_9_during_an_import(stored, many, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.jsonl")
    with (
        subprocess.Popen([BIN / "beliefs", "import", pipe], cwd=stored) as process,
        pipe.open("wb") as file,
    ):
        file.write(many.read_bytes())  # returns once most of it is read, and a batch is inserted
        file.flush()
        process.kill()
    assert value(stored, COUNT) == 1
    cli("import", many, "--study", stored)
    assert value(stored, COUNT) == 9001


@posix_only
def test_kill_9_during_a_build_and_an_export(small, tmp_path):
    study = shutil.copytree(small, tmp_path / "study")
    shutil.rmtree(study / "exports")
    compiled = study / ".beliefs/dbt/target/run/beliefs/warehouse/models/marts/core/cells.sql"
    compiled.unlink()
    for sign in (compiled, study / "exports/calibration.csv"):
        with subprocess.Popen(
            [BIN / "beliefs", "build"], cwd=study, start_new_session=True
        ) as process:
            while not sign.exists():
                assert process.poll() is None
                time.sleep(0.002)
            os.killpg(process.pid, signal.SIGKILL)
    assert "index.csv" not in exported(study)
    (study / "exports/.skill.md.123.draft").touch()  # as a kill within a write leaves
    cli("build", cwd=study)
    assert exported(study) == exported(small)


@posix_only
@pytest.mark.slow
def test_a_full_disk(stored, many):
    size = (stored / "beliefs.duckdb").stat().st_size + 50_000
    output = run(
        "beliefs",
        "import",
        many,
        cwd=stored,
        status=1,
        preexec_fn=limited("RLIMIT_FSIZE", size),
    )
    assert "disk's space" in output
    cli("import", many, "--study", stored)
    assert value(stored, COUNT) == 9001


@posix_only
@pytest.mark.parametrize("command", ["import", "build"])
def test_a_read_only_folder(stored, many, command):
    as_user = []
    if os.geteuid() == 0:  # give up the right to ignore permissions
        as_user = [shutil.which("setpriv") or skip("needs setpriv"), "--bounding-set=-dac_override"]
    for path, mode in ((stored / "beliefs.duckdb", 0o444), (stored, 0o555)):
        path.chmod(mode)
    arguments = [command, many] if command == "import" else [command]
    output = run(*as_user, BIN / "beliefs", *arguments, cwd=stored, status=1)
    stored.chmod(0o755)
    assert "Permission denied" in output
    assert (len(output.splitlines()), value(stored, COUNT)) == (1, 1)


@pytest.mark.parametrize("start", [0, 12_288])
def test_a_damaged_database(stored, many, start):
    database = stored / "beliefs.duckdb"
    damaged = database.read_bytes()[:start].ljust(database.stat().st_size, b"?")
    database.write_bytes(damaged)
    assert "Move beliefs.duckdb aside" in cli("import", many, "--study", stored, status=1)
    assert database.read_bytes() == damaged


def test_a_registry_past_the_limit_is_refused_in_little_memory(study):
    (study / "models.csv").write_text("model_id,litellm_model\n" + "m,a/b\n" * 5_000_000)
    output = run(
        "beliefs",
        "status",
        cwd=study,
        status=1,
        preexec_fn=limited("RLIMIT_DATA", 2**30) if sys.platform == "linux" else None,
    )
    assert "limit of 100,000" in output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_report_under_a_limit_on_virtual_memory(small):
    output = run("beliefs", "report", cwd=small, status=1, preexec_fn=limited("RLIMIT_AS", 2**33))
    [line] = output.splitlines()
    assert "ulimit -v" in line


@pytest.mark.slow
def test_a_study_stored_by_format_1_opens_whole(tmp_path):
    study = shutil.copytree(ROOT / "tests/format_1", tmp_path / "study")
    with duckdb.connect(study / "beliefs.duckdb") as connection:
        connection.execute((study / "database.sql").read_text())
    with (study / "study.toml").open("a") as file:
        file.write("paper_tables = true\n")  # which shows its microdata
    build_marts(study, ["runs", "failures", "data_issues", "paper_study"])
    assert query(study, "select model_id, run_index, p50 from runs order by all") == [
        ("asked", 1, 0.3), ("asked", 2, 0.3), ("imported", 1, 3), ("person", 1, 30.5)
    ]  # fmt: skip
    assert query(
        study, "select pareto_a, (select sum(n_attempts) from failures) from paper_study"
    ) == [(2, 1)]
    assert query(
        study, "select issue from data_issues where issue not like '%runs' order by all"
    ) == [
        ("far_from_others",),  # 30.5 beside 0.3
        ("rejected_line",),
    ]
    assert "Nothing to ask for" in cli("elicit", "--runs", 2, "--study", study)
    assert "1 answers are missing" in cli("elicit", "--runs", 3, "--dry-run", "--study", study)


@pytest.mark.parametrize(
    "unit", ["{", '{"a":', "[", '"p05":', '"p05": 1', "\\", "<think>", " ", "9", "/*", '"']
)
@pytest.mark.slow
def test_a_megabyte_of_one_thing_is_no_answer(unit):
    """A parser that took quadratic time would not return from these."""
    for start in ("", '{"p05": '):
        text = start + unit * (10**6 // len(unit))
        assert parse_reply(text, STANDARD_LEVELS, None).status == "unusable"


edits = st.lists(
    st.tuples(
        st.integers(0, 200),
        st.integers(0, 3),
        st.binary(max_size=3) | st.sampled_from([b'"', b",", b"\n", b";", b"-", b"{"]),
    ),
    max_size=4,
)
fuzz = settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])


def edited(text, changes):
    content = text.encode()
    for place, length, new in changes:
        place %= len(content) + 1
        content = content[:place] + new + content[place + length :]
    return content


@fuzz
@given(edits)
@pytest.mark.slow
def test_a_damaged_line_is_stored_as_it_is_or_rejected(tmp_path, changes):
    (file := tmp_path / "runs.jsonl").write_bytes(content := edited(record(), changes))
    lines = list(read_jsonl(file, "main", Masker()))
    assert len(lines) == sum(bool(line.strip()) for line in content.split(b"\n"))
    for line in lines:
        assert (line.columns.get("content") or line.columns["record"].encode()) in content
        assert (
            "content" in line.columns
            or json.loads(line.columns["record"])["run_index"] == line.columns["run_index"]
        )


@fuzz
@given(edits)
@pytest.mark.slow
def test_a_damaged_sheet_gives_only_digits_and_signs_that_are_in_it(tmp_path, changes):
    (file := tmp_path / "a.csv").write_bytes(edited('id,x\na,-1.5\nb,"2.25"\nc,300\n', changes))
    try:
        sheet = read_sheet(file, ["id", "x"], ["id", "x"], ["x"])
        numbers = [(row.cells["x"], sheet.number(row, "x")) for row in sheet.rows]
    except StudyError as error:
        assert "a.csv" in error.message
        return
    for text, number in numbers:
        if number and "e" not in text.lower():
            digits = (
                "".join(filter(str.isdigit, each)).strip("0") for each in (text, repr(number))
            )
            assert (len(set(digits)), number < 0) == (1, "-" in text)
