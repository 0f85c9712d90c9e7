"""The report of a survey, in which a run is a persona."""

import re

import pytest

from tests.beliefs.report.test_findings import page_of, text_of
from tests.conftest import HOSTILE
from tests.support import read_csv
from tests.surveys import DRINKS


def test_a_survey_says_where_a_model_differs_from_the_people(surveyed):
    level, variety, traits = map(text_of, page_of(surveyed, "survey.html").select(".findings li"))
    assert "flat differs clearly from the people on 2 of 4 questions, and alike on none" in level
    assert "on “coffee” in Drink, the share is 100.0% for flat" in level
    assert "the model varies less: the variety is 0.0% for flat" in variety
    assert re.search(
        r"on Hours of work, age \d+ to 89 .* 0 \(hours\) for flat.* associations", traits
    )
    drawn = read_csv(surveyed / "report/figures/survey.csv")
    shares = {
        (row["name"], row["answer"]): float(row["share"])
        for row in drawn
        if row["question"] == "Ten picks"
    }
    assert [shares["alike", drink] for drink in DRINKS] == [0.2, 0.5, 0.3]
    assert [shares["people", drink] for drink in DRINKS] == [0.4, 0.4, 0.2]
    hours = [row for row in drawn if (row["question"], row["name"]) == ("Hours of work", "flat")]
    assert [row["answer"] for row in hours if row["share"] == "1"] == ["50 or more"]


def test_a_survey_shows_a_few_replies_and_says_where_the_rest_are(surveyed):
    [page] = [page_of(surveyed, file) for file in surveyed.glob("report/runs/flat/hours.main*")]
    assert len(page.select(".reply")) == 50
    assert "the first 50 of 240 personas. The study's file exports/runs.parquet" in text_of(page)
    assert "a run is the answer of one persona" in text_of(page)
    assert page.select_one(".reply h2").text == "Persona p0"


def test_personas_without_people_are_drawn_and_grouped_by_their_traits(played):
    page = page_of(played, "survey.html")
    assert "The study has no answers of people" in text_of(page)
    assert not page.select(".findings li")
    rows = [[text_of(cell) for cell in row.select("td")] for row in page.select("tbody tr")]
    means = {value: mean.split()[0] for _, value, mean in rows}
    assert means == {
        "20 to 29": "24.5",
        "32 to 41": "36.5",
        "44 to 53": "48.5",
        "cook": "35",
        HOSTILE: "38",
    }
    drawn = read_csv(played / "report/figures/survey.csv")
    assert sum(float(row["share"]) for row in drawn) == pytest.approx(1)
    assert "people" not in (played / "report/figures/survey.txt").read_text()


def test_a_page_of_runs_has_the_earlier_turns_as_text(played):
    [page] = [page_of(played, file) for file in played.glob("report/runs/m/*")]
    asked, replied, last = (text.text.strip() for text in page.select(".reply")[1].select("pre"))
    assert (asked, replied) == (f"You are 23 and {HOSTILE}.", HOSTILE)
    assert '"p50": 23' in last
    assert page.select(".reply h2")[1].text == "Persona <b>1"
