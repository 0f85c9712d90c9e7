"""The guides work as they are written: each file is saved, and each command is run."""

import json
import random
import re
import shlex
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.provider import Act, Provider
from tests.support import (
    ROOT,
    cli,
    exported,
    query,
    read_csv,
    reply,
    shared,
    skip,
    value,
    write_lines,
)

BLOCK = re.compile(r"(?:`([\w./-]+\.\w+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
JOURNEY = ["study", "experiment", "rounds", "publish", "mart"]
RNG = random.Random(0)
ON_THE_PAPER = ["reproduce", "priors"]


@pytest.fixture
def follow(tmp_path, monkeypatch, request):
    """Return a function that follows a guide from the current folder, and returns what it prints."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: None)

    def command(words):
        if words[0] == "cd":
            return monkeypatch.chdir(words[1]) or ""
        if words[0] == "pdflatex":
            if not shutil.which("pdflatex"):
                skip("needs pdflatex, with booktabs")
            return subprocess.run(words, input=b"", capture_output=True, check=True).stdout.decode()
        assert words[0] == "beliefs"
        if words[-2] == ">>":
            with Path(words[-1]).open("a", encoding="utf-8") as file:
                file.write(command(words[:-2]))
            return ""
        if words[1] == "reproduce":  # which the fixture has run, on a copy of the archive
            shutil.copytree(request.getfixturevalue("paper"), words[3])
            return Path(words[3], "output.txt").read_text()
        words = [shared("reference-data/hub") if w == "path/to/hub" else w for w in words]
        return cli(*words[1:], *["--yes"] * (words[1] in ("ask", "elicit")))

    def follow(guide):
        printed = ""
        for file, language, text in BLOCK.findall((ROOT / f"docs/guides/{guide}.md").read_text()):
            if file:
                write_lines(Path(file), text.rstrip())
            elif language == "python":
                exec(text, {})
            elif language == "sh":
                printed += "".join(
                    command(shlex.split(x, comments=True)) for x in text.splitlines()
                )
        return printed

    return follow


def test_every_guide_is_followed():
    """The queries of the guide to SQL are run by test_docs.py."""
    followed = {*ON_THE_PAPER, *JOURNEY, "people", "survey", "sql"}
    assert {file.stem for file in ROOT.glob("docs/guides/*.md")} == followed


@pytest.fixture
def provider(monkeypatch):
    with Provider() as server:
        for name in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{name}_API_BASE", server.url)
            monkeypatch.setenv(f"{name}_API_KEY", "not-a-real-key")
        yield server


def warnings_in(printed):
    return re.findall("(?m)^Warning.*", printed)


def answer(request):
    """Reply in the form that is asked for, with numbers that vary from one request to the next."""
    sent, shift = request.raw.decode(), RNG.random() / 20
    if "about the same" in sent:
        chances = {"lower": 0.25, "about the same": 0.25, "higher": 0.5}
        return Act(json.dumps({"probabilities": chances}))
    if "cars are banned" in sent:
        return Act(json.dumps({"probability": 0.5 + shift}))
    if "<answer>" in sent:
        return Act(f"<answer>{0.3 + shift:.4f}</answer>")
    if "p05" not in sent:
        return Act(json.dumps({"lower": 0.2 + shift, "upper": 0.4}))
    return Act(reply([0.1, 0.2, 0.3 + shift, 0.4, 0.5 + shift + 0.4 * ("skeptic" in sent)]))


@pytest.mark.slow
def test_one_question_grows_into_an_experiment_with_rounds_and_a_manuscript(follow, provider):
    provider.otherwise = answer
    printed = "".join(map(follow, JOURNEY))
    assert warnings_in(printed) == []
    assert "The study is in how-many-people" in printed
    n_arms = 4 + 3  # of the factors, and of the later rounds
    usable = "select count(*) from {} where is_usable"
    assert value(Path(), usable.format("runs")) == 2 * 5 * (5 * n_arms + 2 * 2)
    assert value(Path(), usable.format("event_runs")) == 2 * 5 * n_arms * (1 + 3)
    told = "select list(distinct regexp_extract(prompt_text, 'Context: (\\w+)', 1)) from prompts"
    assert sorted(value(Path(), told)) == ["", "December", "January", "Last"]
    factors = {row["factor"] for row in read_csv(Path("exports/effects.csv"))}
    assert factors == {"wording", "persona", "round", "arm"}
    assert value(Path(), "select count(distinct arm) from skill where kind = 'event'") == n_arms

    log = Path("paper.log").read_text(errors="replace")
    assert "interactions-spread.pdf" in log
    assert not re.search("Overfull|undefined", log)
    assert re.search(r"(\d+) of \1 tables are identical", printed)
    assert [row["model_id"] for row in read_csv(Path("exports/widths.csv"))] == ["haiku", "mini"]

    resolved = f"fare,3,{datetime.now(UTC).isoformat()}"
    cli("import", write_lines(Path("late.csv"), "quantity_id,true_value,resolved_on", resolved))
    assert "Skipped 1 resolved question" in cli("elicit", "--runs", 6, "--dry-run")


@pytest.mark.slow
def test_people_markets_and_old_replies_are_scored_together(follow):
    printed = follow("people")
    assert "Pool of experts" in printed
    assert "1 of the responses are unusable (invalid number: 1)" in printed
    points = "select point from runs where model_id = 'old-model' and is_usable order by point"
    assert query(Path(), points) == [(28.5,), (700,)]
    brier = dict(query(Path(), "select model_id, brier from event_calibration"))
    assert brier == pytest.approx({"market": (0.38**2 + 0.08**2) / 2, "poll": 0.39})


@pytest.mark.slow
def test_a_table_of_people_becomes_a_figure_of_models_against_them(follow, provider):
    def as_persona(request):
        sent = request.raw.decode()
        age = int(re.search(r"You are (\d+) years", sent)[1])
        return Act(json.dumps({"pick": "coffee"} if "drink" in sent else {"point": age}))

    provider.otherwise = as_persona
    assert warnings_in(follow("survey")) == []
    assert len(provider.requests) == 2 * 2 * 10
    assert Path("report/figures/survey.pdf").exists()
    gaps = "select distinct round(gap, 6) from survey_gaps where quantity_id = 'commute'"
    mean_age, mean_commute = 400 / 9, 275 / 9  # of the nine who answered
    assert value(Path(), gaps) == pytest.approx(mean_age - mean_commute)


def test_the_paper_is_reproduced_and_gives_priors(follow, paper, corrected, tmp_path, monkeypatch):
    printed = follow("reproduce")
    assert printed.endswith(cli("diff", paper / "exports", corrected / "exports"))
    assert "in 19 of the paper's tables" in printed
    assert (exported(Path()), value(Path(), "select reading from paper_study")) == (
        exported(paper),
        "published",
    )
    assert "3,658 of 3,662 cells in 27 tables equal the published ones" in printed
    monkeypatch.chdir(tmp_path)
    assert "Warning" not in follow("priors")
    assert len(read_csv(Path("draws.csv"))) == 1000
