"""`beliefs ask` and `beliefs.ask`, as a newcomer meets them. Only one test gets as far as a build."""

import asyncio
import io
import re
from pathlib import Path

import pytest

import beliefs
from tests.provider import Act, Provider, failure
from tests.support import cli, read_csv, reply, write_lines
from warehouse.study.folder import StudyFolder

LAGOS = "How many people will live in Lagos in 2040?"
FOLDER = Path("how-many-people-will-live-in-lagos-in-2040")
GPT, HAIKU = "openai/gpt-5.4-mini", "anthropic/claude-haiku-4-5"


@pytest.fixture(autouse=True)
def provider(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Provider() as server:
        for name in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{name}_API_BASE", server.url)
            monkeypatch.setenv(f"{name}_API_KEY", "not-a-real-key")
        yield server


def decline(question=LAGOS, *options, model=GPT):
    return cli("ask", "--model", model, *options, "--", question, input="n\n", status=1)


@pytest.mark.slow
def test_a_question_ends_in_a_plot_and_no_answer_is_bought_twice(provider, monkeypatch):
    def answer(request):
        median = 30 if b"haiku" in request.raw else 20
        return Act(reply([10, 15, median, 35, 40]))

    provider.otherwise = answer
    command = ("ask", LAGOS, "--model", GPT, "--model", HAIKU, "--unit", "millions", "--runs", 2)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    stopped = cli(*command, input="y\n", status=1)
    assert re.search(r"(?s)at about \$0\.0\d+\..*Send these requests", stopped)
    assert re.search(f"(?s)Error.*ANTHROPIC_API_KEY.*The study is in {FOLDER}", stopped)
    assert len(provider.requests) == 2

    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    printed = cli(*command, "--scale", "log", "--yes")
    assert f"{LAGOS} (millions)" in printed
    assert re.search(rf"(?s){GPT} +2 +20\b.*{HAIKU} +2 +30\b.*Pool of 2.*cd {FOLDER}", printed)
    assert "Warning" not in printed
    assert StudyFolder.open(FOLDER).quantities[FOLDER.name].scale == "log"

    pool = beliefs.ask(LAGOS, HAIKU, unit="millions", runs=1)
    assert StudyFolder.open(FOLDER).settings.runs == 2
    assert (pool.model_ids, pool.median()) == ((HAIKU,), pytest.approx(30))
    assert len(provider.requests) == 4
    assert list(Path().iterdir()) == [FOLDER]


@pytest.mark.parametrize("typed", ["n\n", ""], ids=["no", "no terminal"])
def test_nothing_is_spent_without_consent(provider, monkeypatch, typed):
    printed = cli("ask", LAGOS, "--model", GPT, input=typed, status=1)
    assert re.search(f"(?s)15 answers.*Nothing was sent.*--yes.*{FOLDER}", printed)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with pytest.raises(beliefs.StudyError, match="yes=True"):
        beliefs.ask(LAGOS, [GPT])
    assert provider.requests == []


def test_it_asks_from_a_notebook_whose_event_loop_is_running(provider):
    async def cell():
        with pytest.raises(beliefs.StudyError, match="Ask the same question again"):
            beliefs.ask(LAGOS, GPT, runs=1, folder="mine", yes=True)
        await asyncio.sleep(0.001)
        return len(provider.requests)

    provider.otherwise = lambda request: failure(401)
    assert asyncio.run(cell()) == 1
    assert StudyFolder.open(Path("mine")).settings.title == LAGOS


def test_whoever_declines_the_cost_can_ask_for_fewer_runs():
    decline()
    assert "3 answers are missing" in decline(LAGOS, "--runs", 3)
    assert StudyFolder.open(FOLDER).settings.runs == 3


def test_a_model_without_a_price_is_said_to_have_none():
    assert "cannot price openai/brand-new" in decline(model="openai/brand-new")


@pytest.mark.parametrize(
    ("question", "folder"),
    [
        ('Is "it" $5, ${name} or 1,000; a|b?', "is-it-5-name-or-1-000-a-b"),
        ("How far\nis the Moon?\n\nIn km.", "how-far-is-the-moon-in-km"),
        ("2040年の東京の人口は", "2040年の東京の人口は"),
        ("=1+1", "1-1"),
        ("-5 plus ../../what?", "5-plus-what"),
        ("???", "question"),
        ("長" * 300, "長" * 50),
    ],
)
def test_a_question_is_sent_as_it_was_typed(question, folder):
    decline(question)
    assert "Going on with" in decline(question)
    assert list(Path().iterdir()) == [Path(folder)]
    assert f"What it is: {question}\n" in cli("elicit", "--dry-run", "--study", folder)
    [row] = read_csv(Path(folder, "quantities.csv"))
    assert not any(cell.startswith(("=", "-")) for cell in row.values())


def test_a_folder_that_holds_something_else_is_left_alone():
    notes = write_lines(FOLDER / "notes.txt", "Mine.")
    assert f"Made the study {FOLDER}-2." in decline()
    assert f"Made the study {FOLDER}-3." in decline(LAGOS, "--unit", "millions")
    assert f"Going on with the study {FOLDER}-2." in decline(model=HAIKU)
    assert list(FOLDER.iterdir()) == [notes]
    assert "Choose another folder" in decline("How old?", "--study", f"{FOLDER}-2")
    assert list(StudyFolder.open(Path(f"{FOLDER}-2")).models) == [GPT, HAIKU]


@pytest.mark.parametrize(
    ("question", "model", "cause"),
    [
        (" ", GPT, "The question is empty"),
        ("How \x1b[Amany?", GPT, "cannot be printed"),
        (LAGOS, "gpt-5.4-mini", "after its provider and a slash"),
        (LAGOS, f"{GPT},{HAIKU}", "Name each model by itself"),
    ],
)
def test_a_slip_is_named_before_any_folder_is_made(question, model, cause):
    assert cause in decline(question, model=model)
    assert list(Path().iterdir()) == []


def test_init_titles_a_study_after_its_folder():
    cli("init", "Lagos in 2040")
    assert cli("status", "--study", "Lagos in 2040").startswith("Lagos in 2040\n")
