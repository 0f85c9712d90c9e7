"""The dbt models that a build spares would have been empty, and come back with their data."""

from tests.support import cli, exported, query, value, write_lines
from warehouse.building import needs

TABLES = """
    select table_name, column_name, data_type, duckdb_columns.comment, estimated_size
    from duckdb_columns() join duckdb_tables() using (table_oid, table_name)
    where duckdb_columns.schema_name in ('main', 'intermediate') order by all
"""


def test_a_build_that_spares_gives_the_same_tables_as_one_that_runs_everything(study, small):
    """`small` has been built, so the statements of the empty tables are known."""
    write_lines(study / "factors.csv", "factor,level,system_message", "tone,a,", "tone,b,Be firm.")
    rows = ["model_id,quantity_id,arm,p05,p50,p95", "m,q,main,1,2,3", "m,q,main,1,3,4"]
    cli("import", write_lines(study / "a.csv", *rows), "--study", study)
    cli("build", cwd=study)
    spared = query(study, TABLES), exported(study)
    for name in ("skill", "effects"):
        assert not list(study.glob(f".beliefs/dbt/target/run/**/{name}.sql"))
    assert "Nothing has changed" in cli("build", "--study", study)

    cli("build", "--", "--exclude-resource-type=unit_test", cwd=study)
    assert list(study.glob(".beliefs/dbt/target/run/**/skill.sql"))
    assert (query(study, TABLES), exported(study)) == spared

    cli("import", write_lines(study / "t.csv", "quantity_id,true_value", "q,2"), "--study", study)
    cli("build", cwd=study)
    assert value(study, "select coverage from skill where model_id = 'm'") == 1


def test_nothing_is_spared_whose_data_came_as_the_build_began(study, small, monkeypatch):
    """Replies of a second arm may be loaded from the spool just after the tags were chosen."""
    rows = ["model_id,quantity_id,arm,p05,p50,p95", "m,q,main,1,2,3", "m,q,side,1,3,4"]
    cli("import", write_lines(study / "a.csv", *rows), "--register", "--study", study)
    monkeypatch.setattr(needs, "lacking", lambda *_: ["needs_arms"])
    assert "Build again" in cli("build", cwd=study, status=1)
    assert not (study / "exports").exists()
