"""`study.sql` keeps to the habits of someone who uses DuckDB from Python."""

import duckdb
import pandas as pd
import pytest

import beliefs


def test_results_join_each_other_and_duckdbs_own(small):
    study = beliefs.open(small)
    cells, models = study.sql("from cells where arm = 'main'"), study.sql("from panel_models")
    assert len(cells.join(models, "model_id")) == 8
    assert len(duckdb.sql("from cells join models using (model_id)")) == 8
    assert len(cells.join(duckdb.sql("select 'a' as model_id"), "model_id")) == 4


def test_a_query_reads_the_callers_tables_but_prefers_the_studys(small):
    study = beliefs.open(small)
    mine = pd.DataFrame({"model_id": ["b"]})  # noqa: F841
    cells = study.sql("select 'w' as quantity_id")
    chosen = cells  # noqa: F841
    joined = "from cells join mine using (model_id) join chosen using (quantity_id)"
    assert len(study.sql(joined)) == 2
    for name in ("study.folder", "query", "small"):
        with pytest.raises(beliefs.StudyError):
            study.sql(f"from {name}")


def test_parameters_and_types_are_duckdbs(small):
    study = beliefs.open(small)
    select = "select sum(n_runs), uuid() as id, 'a'::enum('a'), null from cells where arm = $arm"
    result = study.sql(select, params={"arm": "main"})
    assert [str(kind) for kind in result.types[:3]] == ["HUGEINT", "UUID", "ENUM('a')"]
    assert repr(result.fetchall()[0][0]) == "24"


def test_a_study_is_read_beside_the_users_own_connection(small):
    study = beliefs.open(small)
    with duckdb.connect(small / "beliefs.duckdb", read_only=True) as own:
        assert study.sql("from cells").shape == own.sql("from cells").shape
        assert study.pool("w").median() > 0


def test_a_connection_that_may_write_is_named_as_the_cause(study):
    with (
        duckdb.connect(study / "beliefs.duckdb"),
        pytest.raises(beliefs.StudyError, match=r"this Python session.*read_only=True"),
    ):
        beliefs.open(study).sql("select 1")
