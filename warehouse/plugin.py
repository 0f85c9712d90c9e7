"""The steps of a dbt run that need Python, reached through the macro `in_python`."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig

from warehouse.building import needs, stamps
from warehouse.building.describing import describe
from warehouse.building.seeding import seed_table
from warehouse.errors import StudyError
from warehouse.exporting.exporter import export, read_layouts
from warehouse.exporting.gate import Gate
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history

Call = dict[str, Any]


def study_of_this_run() -> StudyFolder:
    """Open the study that `dbt_run` names, or for plain dbt the one in the working folder."""
    return StudyFolder.open(Path(os.environ.get("BELIEFS_STUDY", ".")), say=lambda warning: None)


def _lacking() -> set[str]:
    return set(os.environ.get(needs.LACKING, "").split())


def _spared(call: Call) -> dict[str, needs.Node]:
    return needs.spared(call["nodes"], _lacking())


class Plugin(BasePlugin):
    """Each step reads its arguments from the call, and adds to its `messages` and `errors`."""

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        self._connection = conn

    def store(self, target_config: TargetConfig) -> None:
        call = target_config.config
        steps = {
            "start": self._start,
            "seed": self._seed,
            "describe": self._describe,
            "finish": self._finish,
        }
        try:
            with self._connection.cursor() as cursor:
                steps[call["step"]](cursor, call)
        except StudyError as error:
            call["errors"].append(error.message)
        except (OSError, duckdb.IOException) as error:
            call["errors"].append(f"Could not write the results: {error}")

    @cached_property
    def _study(self) -> StudyFolder:
        return study_of_this_run()

    def _start(self, cursor: duckdb.DuckDBPyConnection, call: Call) -> None:
        models = [node for node in call["nodes"].values() if node["resource_type"] in stamps.BUILT]
        read_layouts(models)
        self._study = self._study.with_history(read_history(cursor))
        self._inputs = stamps.Inputs.of(self._study, cursor, call["reading"])
        spared = _spared(call)
        if spared and not _lacking() <= set(needs.lacking(self._study, cursor)):
            raise StudyError("New kinds of answer came in as the build began. Build again.")
        stamps.start(cursor, models, [*call["selected"], *spared])
        if spared:
            needs.make_empty(cursor, spared.values(), Path(os.environ[needs.EMPTY_TABLES]))

    def _seed(self, cursor: duckdb.DuckDBPyConnection, call: Call) -> None:
        cursor.register("rows", seed_table(self._study, call["name"], self._inputs))
        cursor.execute(f"create or replace table {call['relation']} as from rows")

    def _describe(self, cursor: duckdb.DuckDBPyConnection, call: Call) -> None:
        built = [each.node.unique_id for each in call["results"] if str(each.status) == "success"]
        built += _spared(call)
        describe(cursor, [call["nodes"][key] for key in built if key.startswith("model.")])

    def _finish(self, cursor: duckdb.DuckDBPyConnection, call: Call) -> None:
        statuses = {result.node.unique_id: str(result.status) for result in call["results"]}
        statuses |= needs.as_if_run(call["nodes"], _spared(call))
        nodes = dict(call["nodes"])
        for result in call["results"]:  # dbt's graph is from before anything was compiled
            if str(result.status) == "fail" and (key := result.node.unique_id) in nodes:
                nodes[key] = nodes[key] | {"compiled_code": result.node.compiled_code}
        gate = Gate(nodes, statuses)
        for line in export(cursor, gate, self._study, self._inputs, StudyFolder(Path()).exports):
            call["messages"].append(line)
