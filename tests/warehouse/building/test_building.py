"""Building in parts, building nothing, and what a build refuses."""

import re
import shutil

import pytest

from tests.support import ROOT, cli, exported, query, record, value, write_lines
from warehouse.building import project, stamps
from warehouse.database import connect
from warehouse.study.folder import StudyFolder


@pytest.fixture
def copy(small, tmp_path):
    return shutil.copytree(small, tmp_path / "study")


def test_a_build_is_skipped_until_something_changes(copy, monkeypatch):
    def is_current():
        with connect(copy / "beliefs.duckdb", read_only=True) as connection:
            return stamps.is_current(StudyFolder.open(copy), connection, None, is_quick=False)

    assert "Nothing has changed" in cli("build", "--study", copy)
    for name, text in (
        ("study.toml", "runs = 4"),
        ("study.toml", "runs = 3\npaper_tables = true"),
        ("sets.csv", "set_id\nsimulation"),
        ("exports/facts.md", "edited"),
        ("exports/runs.parquet", None),
        ("models/own.sql", "select 1"),
    ):
        before = (copy / name).read_bytes() if (copy / name).exists() else None
        (copy / name).unlink() if text is None else write_lines(copy / name, text)
        assert not is_current(), name
        (copy / name).unlink() if before is None else (copy / name).write_bytes(before)
        assert is_current(), name
    with monkeypatch.context() as patch:
        patch.setattr(stamps, "code_hash", lambda study: "a later release")
        assert not is_current()
    cli(
        "import",
        write_lines(copy / "r.jsonl", record(9, model_name="a", quantity_id="w")),
        "--study",
        copy,
    )
    assert not is_current()


def test_a_quick_build_in_slices_gives_the_same_core(copy, small):
    shutil.rmtree(copy / "exports")
    write_lines(copy / "sets.csv", "set_id\nsimulation")
    output = cli("build", "--quick", "--", "--vars", "{runs_per_slice: 9}", cwd=copy)
    assert re.search(r"partial, so \d+ marts and their exports are older", output)
    assert sorted(exported(copy)) == ["cells.parquet", "index.csv", "runs.parquet"]
    built = (copy / ".beliefs/dbt/target/run").rglob("cells.sql")
    assert next(built).read_text().count("insert into") == 48 // 9
    for mart in ("cells", "panel_beliefs"):
        assert query(copy, f"from {mart} order by all") == query(small, f"from {mart} order by all")
    assert "Nothing has changed" in cli("build", "--quick", "--study", copy)


@pytest.mark.slow
def test_one_mart_is_exported_alone_and_faults_spare_the_others(study):
    cli("import", write_lines(study / "runs.jsonl", record()), "--study", study)
    configs = {
        "mine": "meta={'export': true}",
        "misfit": "meta={'export': {'columns': [{'header': 'X', 'cell': '{nope}'}]}}",
        "indexed": "indexes=[{'columns': ['n']}], grants={'select': ['a']}",
    }
    for name, config in configs.items():
        select = "select count(*) as n from {{ ref('runs') }}"
        write_lines(study / f"models/{name}.sql", f"{{{{ config({config}) }}}}", select)
    output = cli("build", "--", "-s", "+mine", "+misfit", "+indexed", cwd=study, status=1)
    assert (study / "exports/mine.csv").read_text() == "n\n1\n"
    assert "misfit was not exported. Mend its layout: it has no column 'nope'" in output
    assert re.search("indexed sets (grants and indexes|indexes and grants), which", output)

    write_lines(
        study / "models/misfit.sql", "{{ config(meta={'export': {'colums': []}}) }} select 1"
    )
    output = cli("build", cwd=study, status=1)
    assert "misfit.sql: the export of misfit: colums" in output
    assert value(study, "select count(*) from duckdb_tables() where table_name = 'facts'") == 0


@pytest.mark.slow
def test_an_accepted_issue_warns_again_when_it_grows(study):
    write_lines(
        study / "accepted_issues.csv",
        "Issue,Count,Reason",
        "too few runs,1,A pilot.",
        "outside_support,1,Seen.",
    )
    write_lines(study / "quantities.csv", "quantity_id,name,definition,lower_support", "q,Q,D,2")
    cli("import", write_lines(study / "runs.jsonl", record(1), record(2)), "--study", study)
    output = cli("build", "--quick", "--", "--no-use-colors", cwd=study)
    assert query(study, "select issue, is_accepted, accepted_reason from data_issues") == [
        *[("outside_support", False, "Seen.")] * 2,
        ("too_few_runs", True, "A pilot."),
    ]
    assert re.findall(r"WARN \d+ (no_\w+)", output) == ["no_outside_support"]
    assert value(study, "select distinct detail from data_issues where not is_accepted") == (
        "The answer runs from 1 to 5, where the support is 2 or more."
    )


def test_an_edit_to_python_in_any_folder_is_a_change(study, tmp_path, monkeypatch):
    packages = [tmp_path / "code" / name for name in ("ingest", "udfs", "warehouse")]
    for package in packages:
        shutil.copytree(ROOT / package.name, package)
    monkeypatch.setattr(project, "PACKAGE", packages[-1])
    monkeypatch.setattr(project, "project_files", lambda study: {})
    folders = {file.parent: file for package in packages for file in package.rglob("*.py")}
    hashes = {project.code_hash(StudyFolder(study))}
    for file in folders.values():
        file.write_text(file.read_text() + "# edited\n")
        hashes.add(project.code_hash(StudyFolder(study)))
    assert len(hashes) == len(folders) + 1 > 8
