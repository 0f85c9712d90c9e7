"""A synthetic study that format 3 stored opens whole, and keeps its true values."""

import json

import pytest

from tests.ingest.readers.stored import as_stored, of_format, truths
from tests.support import cli, query, write_lines

HUB = "location=0{}/reference_date=2027-01-02/target_end_date=2027-01-09"
TRUTHS = {"q": 111.5, "e": 1, "typed": 7} | {HUB.format(n): 100 + n for n in range(1, 6)}


@pytest.fixture
def format_3(tmp_path):
    return of_format(3, tmp_path)


def check_answers(study, n_answers):
    """A skeptic added 2 to a median of 10, or 20 points to a chance of 20%. February added too."""
    rows = query(
        study,
        "select condition, record ->> 'raw_response' from raw.responses semi join raw.active_imports using (import_id)",
    )
    assert len(rows) == n_answers
    for condition, response in rows:
        levels, answer = json.loads(condition), json.loads(response)
        is_skeptic, is_later = levels["persona"] == "skeptic", levels["round"] == "feb"
        if "probability" in answer:
            assert answer["probability"] == (20 + 20 * is_skeptic + is_later) / 100
        else:
            assert answer["quantiles"]["p50"] == 10 + 2 * is_skeptic + 100 * is_later


@pytest.mark.slow
def test_it_builds_with_its_answers_and_its_truths(format_3):
    files = {path: path.read_bytes() for path in format_3.glob("*.csv")}
    cli("build", "--quick", cwd=format_3)
    check_answers(format_3, n_answers=16)
    assert query(format_3, "select count(*) from runs") == [(12,)]  # the others are of the event
    assert dict(query(format_3, "select quantity_id, true_value from panel_quantities")) == TRUTHS
    dates = "select quantity_id, resolved_on::date::varchar from panel_quantities where resolved_on is not null"
    assert query(format_3, dates) == [("q", "2099-03-01")]
    assert {path: path.read_bytes() for path in files} == files


def test_nothing_is_bought_or_imported_again(format_3):
    options = ("--study", format_3)
    asked = ("--quantity", "q", "--quantity", "e")
    assert "Nothing to ask for" in cli("elicit", "--all-arms", *asked, *options)
    assert "3 lines were stored already" in cli("import", format_3 / "people.csv", *options)
    output = cli("import", format_3 / "hub", "--round", "feb", *options)
    assert "5 lines were stored already" in output
    assert "8 of 8 questions have a true value" in output
    check_answers(format_3, n_answers=16)


def test_its_paid_answers_outlive_the_database(format_3):
    (format_3 / "beliefs.duckdb").unlink()
    assert "Warning" not in cli("status", "--study", format_3)
    check_answers(format_3, n_answers=8)
    assert truths(format_3) == TRUTHS


def test_a_table_revises_the_truths_that_format_3_imported_but_not_the_typed(format_3, tmp_path):
    table = write_lines(tmp_path / "later.csv", "quantity_id,true_value", "q,112", "e,", "typed,9")
    assert "1 revised (q), 1 withdrawn (e)" in cli("import", table, "--study", format_3)
    assert truths(format_3) == TRUTHS | {"q": 112, "e": None}
    cli("import", "--retract", table, "--study", format_3)
    assert truths(format_3) == TRUTHS


def test_the_hub_revises_its_truths_and_its_families(format_3):
    series, registry = format_3 / "hub/target-data/time-series.csv", format_3 / "quantities.csv"
    series.write_text(series.read_text().replace(",101", ",91").replace(",102", ",92"))
    registry.write_text(registry.read_text().replace(",102,", ",50,"))  # typed over the hub's
    cli("import", format_3 / "hub", "--round", "feb", "--study", format_3)
    assert truths(format_3) == TRUTHS | {HUB.format(1): 91, HUB.format(2): 50}
    families = {each.family for each in as_stored(format_3).quantities.values()}
    assert families == {None, "month=2027-01"}
