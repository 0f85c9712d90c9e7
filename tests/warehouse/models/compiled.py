"""Run the marts' compiled SQL on simulated input, which is far quicker than a build."""

import graphlib
import shutil
from contextlib import contextmanager

import duckdb
import numpy as np
import pyarrow as pa

from tests.support import artifact
from udfs.plugin import register


class Warehouse:
    def __init__(self, connection, nodes):
        self.connection = connection
        has_personas = connection.sql("from seeds.personas limit 1").fetchall()
        self.nodes = {
            node["name"]: node
            for node in nodes
            if node["resource_type"] == "model"
            if has_personas or "needs_personas" not in node["tags"]
        }
        self.parents = {
            name: {key.rpartition(".")[2] for key in node["depends_on"]["nodes"]}
            & self.nodes.keys()
            for name, node in self.nodes.items()
        }
        self.replaced = set()

    def name(self, model):
        return self.nodes[model]["relation_name"]

    def replace(self, model, sql):
        """Put other rows in a model's place. It is not rebuilt after that."""
        self.replaced.add(model)
        self._write(model, sql)

    def rebuild(self, *wanted, but=()):
        """Rebuild each model that lies between a replaced one and a wanted one."""
        order = list(graphlib.TopologicalSorter(self.parents).static_order())
        needed, changed = set(wanted), set(self.replaced)
        for model in reversed(order):
            if model in needed - self.replaced - set(but):
                needed |= self.parents[model]
        for model in order:
            if model in needed - self.replaced - set(but) and self.parents[model] & changed:
                self._write(model, self.nodes[model]["compiled_code"])
                changed.add(model)

    def load(self, axes, **arrays):
        """Make the table `drawn`, with an index column for each axis and no row for a NaN."""
        first = next(iter(arrays.values()))
        places = np.nonzero(~np.isnan(first))
        values = {name: np.broadcast_to(x, first.shape)[places] for name, x in arrays.items()}
        self.connection.register("drawn", pa.table(dict(zip(axes, places, strict=True)) | values))

    def rate(self, event, rows):
        query = f"select avg(({event})::int), count({event}) from {rows}"
        [(rate, n)] = self.connection.sql(query).fetchall()
        print(f"\n{rate:.3f} of {n}: {event}")
        assert n >= 250
        return rate

    def _write(self, model, sql):
        self.connection.execute(f"create or replace temp table written as ({sql}\n)")
        kind = self.nodes[model]["config"]["materialized"]
        self.nodes[model]["config"]["materialized"] = "table"
        self.connection.execute(
            f"drop {kind} {self.name(model)}; create table {self.name(model)} as from written"
        )


@contextmanager
def copy_of(study, folder):
    with duckdb.connect(shutil.copy(study / "beliefs.duckdb", folder)) as connection:
        register(connection)
        connection.execute(
            "set threads = 1; set enable_progress_bar = false; set checkpoint_threshold = '1GB'"
        )
        yield Warehouse(connection, artifact(study, "manifest.json")["nodes"].values())
