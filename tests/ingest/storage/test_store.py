import pytest

from ingest.storage import store
from ingest.storage.opening import open_store
from tests.support import cli, record, value, write_lines
from warehouse.errors import StudyError


def test_a_later_migration_keeps_the_rows_and_locks_out_older_releases(
    study, tmp_path, monkeypatch
):
    cli("import", write_lines(tmp_path / "runs.jsonl", record()), "--study", study)
    later = write_lines(tmp_path / "999.sql", "alter table raw.responses add column new integer;")
    with monkeypatch.context() as patch:
        patch.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, later])
        for _ in range(2):
            with open_store(study / "beliefs.duckdb"):
                pass
    assert value(study, "select record from raw.responses where new is null") == record()
    with pytest.raises(StudyError, match="newer release"), open_store(study / "beliefs.duckdb"):
        pass


def test_the_file_opens_in_older_shells(study):
    with open_store(study / "beliefs.duckdb"):
        pass
    tags = value(study, "select tags from duckdb_databases() where database_name = 'beliefs'")
    assert tags["storage_version"].startswith("v1.4")
