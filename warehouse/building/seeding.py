"""Give dbt a study's registries as typed tables, read and validated as every command reads them.

A registry's columns and their types are those of its class in `warehouse.study.registries`.
"""

from datetime import datetime
from typing import Any

import pyarrow as pa

from warehouse.building.paper_tier import has_paper_tier
from warehouse.building.stamps import Inputs
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.forms import asked_levels
from warehouse.study.registries import SEEDED, Arm, Entry, Persona, Settings
from warehouse.study.registry_files import field_types
from warehouse.study.traits import numeric_traits

_KINDS = {kind.registry: kind for kind in SEEDED}
_TYPES = {
    datetime: pa.timestamp("us"),
    bool: pa.bool_(),
    int: pa.int32(),
    float: pa.float64(),
    tuple[float, ...]: pa.list_(pa.float64()),
    tuple[str, ...]: pa.list_(pa.string()),
    dict[str, str]: pa.map_(pa.string(), pa.string()),
    dict[str, str | None]: pa.map_(pa.string(), pa.string()),
}


def seed_table(study: StudyFolder, name: str, inputs: Inputs) -> pa.Table:
    kind = _KINDS[name]
    if kind is Arm:
        arms = study.entries(Arm)
        levels = pa.array([asked_levels(study, arm) for arm in arms], pa.list_(pa.int32()))
        return _table(PlannedArm, arms).append_column("asked_levels", levels)
    if kind is Persona:
        personas = study.entries(Persona)
        numbers = pa.array(numeric_traits(personas), pa.map_(pa.string(), pa.float64()))
        return _table(Persona, personas).append_column("numbers", numbers)
    if kind is not Settings:
        return _table(kind, study.entries(kind))
    table = _table(Settings, [study.settings.model_copy(update={"reading": inputs.reading})])
    derived = {
        "is_paper": study.is_paper,
        "has_paper_quantities": study.has_paper_quantities,
        "has_paper_tables": has_paper_tier(study),
        "fingerprint": inputs.fingerprint,
    }
    for column, value in derived.items():
        table = table.append_column(column, pa.array([value]))
    return table


def _table(kind: type[Entry], entries: list[Any]) -> pa.Table:
    schema = pa.schema((name, _type(kind, name)) for name in kind.model_fields)
    return pa.Table.from_pylist([vars(entry) for entry in entries], schema)


def _type(kind: type[Entry], column: str) -> pa.DataType:
    types = field_types(kind, column)
    return next((arrow for python, arrow in _TYPES.items() if python in types), pa.string())
