"""The study's models and quantities, with the addresses of their pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from beliefs.marts import Connection
from warehouse.database import fetch
from warehouse.export import file_name

Row = dict[str, Any]
RUNS_PER_PAGE = 200
_LONGEST_LABEL = 52


@dataclass(frozen=True)
class Page:
    """`charts` gives each chart's kind, data and parameters. Those in `figures` are also saved."""

    path: str
    template: str
    title: str
    values: Mapping[str, Any] = field(default_factory=dict)
    charts: Mapping[str, Row] = field(default_factory=dict)
    figures: Mapping[str, str] = field(default_factory=dict)


def chart(kind: str, datasets: Mapping[str, list[Row]], **parameters: Any) -> Row:
    return {"kind": kind, "datasets": datasets, "parameters": parameters}


class Catalog:
    """Addresses are relative to the report's top, and no id can lead out of it."""

    def __init__(self, connection: Connection, is_stale: bool) -> None:
        self._connection, self.is_stale = connection, is_stale
        [self.study] = self.rows("from study")
        connection.execute("set variable lead_arm = ?", [self.study["lead_arm"]])
        self.models = self._entries("model", "models")
        self.quantities = self._entries("quantity", "quantities")

    def rows(self, query: str, *parameters: Any) -> list[Row]:
        return fetch(self._connection, query, *parameters)

    def stream(self, query: str) -> Iterator[Row]:
        """Yield rows a batch at a time, for what may not fit in memory."""
        for batch in self._connection.cursor().sql(query).to_arrow_reader(2048):
            yield from batch.to_pylist()

    def grouped(self, query: str, column: str) -> dict[str, list[Row]]:
        groups = defaultdict(list)
        for row in self.rows(query):
            groups[row[column]].append(row)
        return groups

    def cell_path(self, row: Mapping[str, Any], page: int = 0) -> str:
        model, quantity = self.models[row["model_id"]], self.quantities[row["quantity_id"]]
        arm, suffix = file_name(row.get("arm", self.study["lead_arm"])), f".{page + 1}" * (page > 0)
        return f"runs/{model['slug']}/{quantity['slug']}.{arm}{suffix}.html"

    def _entries(self, kind: str, plural: str) -> dict[str, Row]:
        rows = self.rows(
            f"select *, {kind}_id as id, {kind}_name as name from staging.stg_registry__{plural} "
            f"semi join runs using ({kind}_id) order by {kind}_order"
        )
        for row, label in zip(rows, _labels(row["name"] for row in rows), strict=True):
            slug = file_name(row["id"])
            row.update(slug=slug, path=f"{plural}/{slug}.html", label=label)
        return {row["id"]: row for row in rows}


def _labels(names: Iterable[str]) -> list[str]:
    """Shorten names in the middle, since siblings differ at the end, and keep them apart."""
    labels, seen = [], Counter[str]()
    for name in names:
        label = " ".join(name.split())
        if len(label) > _LONGEST_LABEL:
            start, end = label[:29].rpartition(" ")[0], label[-17:].partition(" ")[2]
            label = f"{start or label[:28]} … {end or label[-16:]}"
        seen[label] += 1
        # The hair space keeps a name such as `constructor` from meeting JavaScript's own.
        labels.append(f"{label} ({seen[label]})" if seen[label] > 1 else f"{label}\u200a")
    return labels
