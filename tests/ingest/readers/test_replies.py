"""Importing replies that were gathered elsewhere."""

import json
import re

import pytest

from tests.support import cli, query, record, write_lines
from warehouse import terminal

DECILES = '{"p10": 1, "p50": 2, "p90": 3}'


def n_filled(study):
    return int(re.search(r"(\d+) filled", cli("status", "--study", study))[1])


@pytest.mark.slow
def test_replies_are_read_at_the_studys_quantiles_and_stay_so(study, tmp_path):
    file = write_lines(tmp_path / "runs.jsonl", record(1, raw_response=DECILES))
    assert "set `quantiles` in study.toml" in cli("import", file, "--study", study)
    cli("import", "--retract", file, "--study", study)

    write_lines(study / "study.toml", "quantiles = [10, 50, 90]")
    write_lines(file, record(1, raw_response=DECILES), record(2))  # the second is at the paper's
    assert "unusable" not in cli("import", file, "--study", study)
    assert n_filled(study) == 2
    write_lines(study / "study.toml", "quantiles = [20, 50, 80]")
    assert n_filled(study) == 2
    cli("build", "--quick", cwd=study)
    assert query(study, "select is_usable, p50 from runs order by run_index") == [
        (True, 2),
        (True, 3),
    ]


def test_an_indented_list_is_the_same_as_its_lines(study, tmp_path):
    lines = [record(1), record(2)]
    (file := tmp_path / "runs.json").write_text(json.dumps(list(map(json.loads, lines)), indent=2))
    cli("import", file, "--study", study)
    assert query(study, "select line_number, record from raw.responses") == [
        (2, lines[0]),
        (9, lines[1]),
    ]
    assert "Nothing new" in cli(
        "import", write_lines(tmp_path / "runs.jsonl", *lines), "--study", study
    )


def test_three_unusable_replies_are_shown_with_their_reasons(study, tmp_path):
    key = "sk-proj-0123456789abcdefghijklmn"
    texts = [f'{{"p50": {n}}}' for n in range(3)] + [f"I cannot forecast this.\n\x1b[2J{key}"]
    lines = (record(n, raw_response=text) for n, text in enumerate(texts, start=1))
    output = cli("import", write_lines(tmp_path / "runs.jsonl", *lines), "--study", study)
    examples = re.findall(r"runs.jsonl, line (\d) \((.*?)\): (.{10})", output)
    assert examples == [
        ("1", "missing quantiles", '{"p50": 0}'),
        ("4", "refusal", "I cannot f"),
        ("2", "missing quantiles", '{"p50": 1}'),
    ]
    assert key not in output
    assert "\x1b" not in output


def test_only_a_long_import_shows_its_progress(study, tmp_path, monkeypatch):
    for n, patience in enumerate((float("inf"), 0), start=1):
        monkeypatch.setattr(terminal, "_PATIENCE_SECONDS", patience)
        output = cli("import", write_lines(tmp_path / "runs.jsonl", record(n)), "--study", study)
        assert ("Storing" in output) == (patience == 0)
