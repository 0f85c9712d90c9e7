import json
import re

import pytest

from ingest.readers import jsonl
from ingest.storage import loader
from tests.support import cli, open_shell, query, record, value, write_lines

COUNT = "select count(*) from raw.responses semi join raw.active_imports using (import_id)"


@pytest.fixture
def load(study):
    return lambda *arguments, **options: cli("import", *arguments, "--study", study, **options)


def test_stores_the_text_unchanged_with_its_place(study, load, tmp_path):
    line = record().replace(": ", ":  ")
    file = write_lines(tmp_path / "runs.jsonl", "", line)
    load(file)
    assert query(
        study,
        "select record, line_number, source, arm from raw.responses, raw.imports",
    ) == [(line, 2, str(file), "main")]


def test_a_copy_adds_nothing_and_a_grown_file_only_its_new_lines(study, load, tmp_path):
    file = write_lines(tmp_path / "runs.jsonl", record(1), record(2))
    load(file, file)
    copy = tmp_path / "copy.jsonl"
    copy.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert "Nothing new" in load(copy)
    assert value(study, "select count(*) from raw.imports") == 1
    assert "Imported 1 responses" in load(write_lines(file, record(1), record(2), record(3)))
    assert value(study, COUNT) == 3


def test_identical_lines_in_one_file_are_separate_attempts(study, load, tmp_path):
    failure = record(raw_response=None, parsed_ok=False, error="Timeout")
    for n in (2, 2, 3):
        load(write_lines(tmp_path / "failed-runs-archive.jsonl", *[failure] * n))
        assert value(study, "select count(*) from raw.failed_attempts") == n


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (record(2).encode() + b"junk", "not JSON"),
        (b'{"a":', "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"a": 1}', "model_name: field required"),
        (record(2.5).encode(), "run_index"),
        (record(2, parsed_ok="no").encode(), "parsed_ok"),
        (record(2)[:-1].encode() + b', "run_index": 3}', "twice"),
        (record(2)[:-1].encode() + b', "x": ' + b"[" * 200 + b"]" * 200 + b"}", "nested"),
        (b"[" * 100_000, "nested"),
        (b'{"model_name": "caf\xe9"}', "UTF-8"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_kept_and_reported_and_the_rest_loads(study, load, tmp_path, line, reason):
    file = tmp_path / "runs.jsonl"
    file.write_bytes(b"\n".join([record(1).encode(), line, record(3).encode()]))
    for _ in range(2):
        assert re.search(rf"runs.jsonl, line 2: .*{reason}", load(file, status=1))
    assert query(study, "select line_number, content from raw.rejected_lines") == [(2, line)]
    assert value(study, COUNT) == 2


def test_a_line_past_the_limit_is_refused(study, load, tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MOST_LINE_BYTES", 1000)
    file = write_lines(tmp_path / "runs.jsonl", record(1), record(2, prompt="x" * 1000))
    assert "line 2: longer than the limit" in load(file, status=1)
    assert value(study, COUNT) == 0


@pytest.mark.parametrize(
    ("line", "problem"),
    [(record(1, (2, 3, 4, 5, 6)), "refill run 1"), (record(2, prompt="Other?"), "mix two prompts")],
)
def test_a_conflict_is_refused_until_moved_or_retracted(study, load, tmp_path, line, problem):
    load(first := write_lines(tmp_path / "first/runs.jsonl", record(1)))
    second = write_lines(tmp_path / "second/runs.jsonl", record(9), line)
    output = load(second, status=1)
    assert all(part in output for part in (f"{second}, line 2", problem, "--arm", "--retract"))
    assert value(study, COUNT) == 1

    second = write_lines(second, line)
    load(second, "--arm", "again")
    assert f"Retracted {first}" in load("--retract", first.parent)
    load(second)
    assert (value(study, COUNT), value(study, "select count(*) from raw.responses")) == (2, 3)


def test_a_retracted_file_can_come_back(study, load, tmp_path):
    load(file := write_lines(tmp_path / "runs.jsonl", record()))
    assert str(file) in load("--retract", "elsewhere", status=1)
    load("--retract", "1")
    assert value(study, COUNT) == 0
    load(file)
    assert value(study, COUNT) == 1


def test_a_slot_that_only_failed_can_be_filled(study, load, tmp_path):
    load(write_lines(tmp_path / "runs.jsonl", record(raw_response=None, parsed_ok=False)))
    load(write_lines(tmp_path / "runs.jsonl", record()))
    assert value(study, COUNT) == 2


def test_an_interrupted_import_leaves_nothing(study, load, tmp_path, monkeypatch):
    file = write_lines(tmp_path / "runs.jsonl", *map(record, range(9)))
    real = jsonl.to_line

    def interrupt(text, number, *rest):
        if number == 8:
            raise KeyboardInterrupt
        return real(text, number, *rest)

    monkeypatch.setattr(loader, "_BATCH_LINES", 2)
    monkeypatch.setattr(jsonl, "to_line", interrupt)
    load(file, status=1)
    assert value(study, "select count(*) from raw.responses") == 0


@pytest.mark.parametrize(
    ("folder", "arm"),
    [
        ("m-elasticities-batch15", "main"),
        ("m-ies-clarify-batch5", "ies-clarify"),
        ("m-mechanism-ablation-batch15", "mechanism"),
        ("m-elasticities-fulltools15-v1", "tools"),
        ("results/grok-4.20-elasticities-batch15", "main"),
        ("ddca237/results/grok-4.20-elasticities-batch15", "original-wording"),
        ("glm-5.2-8k-pilot-archive/elasticities-batch15", "pilot"),
    ],
)
def test_the_folder_gives_the_arm(study, load, tmp_path, folder, arm):
    write_lines(tmp_path / "in" / folder / "runs.jsonl", record())
    load(tmp_path / "in")
    assert value(study, "select arm from raw.responses") == arm


def test_keys_are_masked_before_storing(study, load, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-of-ours")
    error = (
        "Bad key a-key-of-ours, or sk-proj-0123456789abcdefghijklmn; risk-free-rate-of-return-2020"
    )
    load(write_lines(tmp_path / "runs.jsonl", record(error=error)))
    stored = json.loads(value(study, "select record from raw.responses"))["error"]
    assert stored == "Bad key [masked], or [masked]; risk-free-rate-of-return-2020"


def test_an_unregistered_model_is_named(load, tmp_path):
    assert "models.csv lacks who" in load(
        write_lines(tmp_path / "a.jsonl", record(model_name="who"))
    )


def test_an_open_shell_is_named_in_one_line(study, load, tmp_path):
    file = write_lines(tmp_path / "runs.jsonl", record())
    load(file)
    with open_shell(study, "-readonly"):
        for output in (load(file, status=1), cli("build", "--study", study, status=1)):
            assert re.fullmatch(
                r"Error: beliefs.duckdb is locked: it is open in duckdb(\.exe)? \(PID.*\n", output
            )
