"""Let plain `dbt build` reach the exporter, through the `export_tables` macro."""

from pathlib import Path

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt_common.exceptions import DbtRuntimeError

from warehouse.errors import StudyError
from warehouse.export import export
from warehouse.gate import Gate
from warehouse.study import Study


class Plugin(BasePlugin):
    """Writes the exports of the study in the working folder."""

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        self._connection = conn

    def store(self, target_config: TargetConfig) -> None:
        run = target_config.config
        statuses = {result.node.unique_id: str(result.status) for result in run["results"]}
        try:
            with self._connection.cursor() as cursor:
                gate = Gate(run["nodes"], statuses)
                run["messages"].extend(export(cursor, gate, Study(Path()).exports))
        except StudyError as error:
            raise DbtRuntimeError(error.message) from None
        except (OSError, duckdb.IOException) as error:
            raise DbtRuntimeError(f"Could not write the exports: {error}") from None
