"""A synthetic study that format 4 stored opens whole."""

import pytest

from tests.ingest.readers.stored import as_stored, of_format, truths
from tests.support import cli, query


@pytest.fixture
def format_4(tmp_path):
    return of_format(4, tmp_path)


@pytest.mark.slow
def test_it_builds_with_its_points_and_its_picks(format_4):
    cli("build", "--quick", cwd=format_4)
    points = query(format_4, "select model_id, run_index, point from runs order by point")
    assert [(model, point) for model, _, point in points] == [
        ("asked", 10),
        ("ann", 11),
        ("bob", 13),
        ("asked", 14),
    ]
    picks = "select model_id, option from event_runs where probability = 1 order by model_id"
    assert query(format_4, picks) == [("ann", "tea"), ("bob", "coffee")]


def test_nothing_is_bought_or_imported_again_and_what_was_imported_stands(format_4):
    options = ("--study", format_4)
    assert "Nothing to ask for" in cli("elicit", "--quantity", "q", *options)
    for name in ("people.csv", "picks.csv"):
        assert "2 lines were stored already" in cli("import", format_4 / name, *options)
    assert truths(format_4)["q"] == 12.5
    assert as_stored(format_4).quantities["o"].truth == "tea"
    assert as_stored(format_4).models["ann"].group == "experts"
