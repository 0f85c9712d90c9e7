"""Prepare the raw tables whenever dbt opens the database, so that plain `dbt build` works."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from ingest.opening import open_store
from warehouse.database import SETTINGS
from warehouse.errors import StudyError


class Plugin(BasePlugin):
    """Migrates the database before dbt connects to it."""

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        config.update(SETTINGS)
        try:
            with open_store(Path(creds.path)):
                pass
        except StudyError as error:  # dbt prints a traceback for any exception but its own
            raise DbtRuntimeError(error.message) from None
