"""The dbt tests can fail, and failing keeps bad tables from being exported."""

import shutil

import duckdb

from tests.support import artifact, cli, exported, query, record, write_lines
from warehouse.issue_kinds import ISSUE_KINDS

DAMAGE = f"""
    update intermediate.int_runs_read set knots = list_reverse(knots);
    update intermediate.int_paper_runs_read set knots = list_reverse(knots);
    update intermediate.int_paper_cells_pooled set pooled_p05 = pooled_p95 + 1;
    update cells set pooled_p05 = pooled_p95 + 1;
    update intermediate.int_top_rates_implied set top_rate_p50 = 2;
    update intermediate.int_attempts_parsed set prompt_hash = attempt_id, is_model_registered = false;
    update paper_score_correlations set holm_p = 0;
    insert into data_issues (issue, is_accepted) select unnest({list(ISSUE_KINDS)}), false;
"""


def test_every_dbt_test_fails_on_damaged_tables_and_every_grain_is_tested(demo, tmp_path):
    study = shutil.copytree(demo, tmp_path / "study")
    cli("build", "--", "parse", cwd=study)
    nodes = artifact(study, "manifest.json")["nodes"].values()
    models = [node for node in nodes if node["resource_type"] == "model"]
    with duckdb.connect(study / "beliefs.duckdb") as connection:
        for model in models:
            name = model["relation_name"]
            connection.execute(
                f"create or replace temp table twice as from {name} union all from {name};"
                f"drop {model['config']['materialized']} {name}; create table {name} as from twice"
            )
            if not connection.sql(f"from {name} limit 1").fetchall():
                connection.execute(f"insert into {name} default values;" * 2)
        connection.execute(DAMAGE)
    cli(
        "build",
        "--",
        "test",
        "--exclude-resource-type",
        "unit_test",
        cwd=study,
        status=1,
    )

    results = {
        result["unique_id"]: result for result in artifact(study, "run_results.json")["results"]
    }
    results = {name: result for name, result in results.items() if name.startswith("test.")}
    assert len(results) == sum(node["resource_type"] == "test" for node in nodes)
    for name, result in results.items():
        assert result["status"] == ("warn" if ".no_" in name else "fail"), name
    broken = {
        row[0]
        for name, result in results.items()
        if "grain" in name
        for row in query(study, result["compiled_code"])
    }
    assert broken == {model["name"] for model in models}


def test_a_failed_test_leaves_the_exports_alone_and_says_what_to_do(small, tmp_path):
    study = shutil.copytree(small, tmp_path / "study")
    cli("import", write_lines(tmp_path / "runs.jsonl", record()), cwd=study)
    output = cli("build", "--quick", cwd=study, status=1)
    assert "runs_are_registered failed" in output
    assert all(words in output for words in ("models.csv lacks m,", "former_ids", "is_excluded"))
    assert exported(study) == exported(small)


def test_every_mart_and_column_is_described_in_the_database(demo):
    for catalog in ("duckdb_tables()", "duckdb_columns()"):
        marts = f"from {catalog} where schema_name = 'main' and not internal"
        assert len(query(demo, marts)) > 30
        assert query(demo, f"{marts} and coalesce(comment, '') = ''") == []
