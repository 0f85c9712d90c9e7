"""Prepare the raw tables whenever dbt opens the database, so that plain `dbt build` works."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from ingest.storage.descriptions import note_descriptions
from ingest.storage.design_notes import note_design
from ingest.storage.opening import open_store
from warehouse.database import SETTINGS
from warehouse.errors import StudyError
from warehouse.plugin import study_of_this_run


class Plugin(BasePlugin):
    """Checks the registries and brings the database up to date, before dbt connects to it."""

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        config.update(SETTINGS)
        database = Path(creds.path)
        try:
            study = study_of_this_run()
            with open_store(database) as connection:
                note_design(
                    connection, study, may_log=database.resolve() == study.database.resolve()
                )
                note_descriptions(connection, study)
        except StudyError as error:  # dbt prints a traceback for any exception but its own
            raise DbtRuntimeError(error.message) from None
