"""Find the dbt models that a build may leave alone, because the study has no data for them.

`dbt_project.yml` tags each dbt model that has no rows without a certain kind of data. The seeds
that are part of the project are left alone too, for as long as the project is the same.
"""

from collections.abc import Mapping
from typing import Any

from warehouse.building.project import code_hash
from warehouse.building.stamps import BUILT, Connection
from warehouse.database import fetch, has_table
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history
from warehouse.study.registries import SEEDED, Claim, LeaderboardScore

LEFT_ALONE = "BELIEFS_LEFT_ALONE"  # the variable that names them to the plugin


def lacking(study: StudyFolder, connection: Connection) -> set[str]:
    """Return the tags of the kinds of data that the study does not have."""

    def has_rows(query: str) -> bool:
        return bool(connection.sql(f"{query} limit 1").fetchall())

    history, quantities = read_history(connection), study.quantities.values()
    arms = set(map(study.with_history(history).design.arm_of, history.conditions))
    has = {
        "paper": study.has_paper_quantities or has_rows("from raw.tax_units"),
        "truths": any(quantity.true_value is not None for quantity in quantities),
        "arms": len(arms) > 1,
        "events": any(quantity.is_event for quantity in quantities),
        "labs": any(model.organization or model.country for model in study.models.values()),
        "scores": bool(study.read(LeaderboardScore)),
        "ranges": any(quantity.review_lower is not None for quantity in quantities),
        "claims": bool(study.read(Claim)),
        "replies": has_rows("from raw.active_imports where origin in ('elicit', 'archive')"),
    }
    return {f"needs_{kind}" for kind, is_there in has.items() if not is_there}


def idle_models(study: StudyFolder, connection: Connection) -> list[str]:
    """Return the dbt models that this code would build empty again, and its unchanged seeds."""
    if not has_table(connection, "builds", "models"):
        return []
    built = fetch(connection, "from builds.models where code_hash = ?", code_hash(study))
    tags = lacking(study, connection)
    empty = connection.sql(
        "select table_name from duckdb_tables() "
        "where estimated_size = 0 and schema_name in ('main', 'intermediate')"
    ).fetchall()
    seeds = connection.sql("select table_name from duckdb_tables() where schema_name = 'seeds'")
    fixed = {name for (name,) in seeds.fetchall()} - {kind.registry for kind in SEEDED}
    return [
        row["name"]
        for row in built
        if row["name"] in fixed or (tags & set(row["tags"]) and (row["name"],) in empty)
    ]


def as_if_run(nodes: Mapping[str, Mapping[str, Any]], names: list[str]) -> dict[str, str]:
    """Return the statuses that these dbt models and their own tests had when they last ran."""
    models = {
        key
        for key, node in nodes.items()
        if node["resource_type"] in BUILT and node["name"] in names
    }
    tests = {
        key
        for key, node in nodes.items()
        if node["resource_type"] == "test" and set(node["depends_on"]["nodes"] or [key]) <= models
    }
    return dict.fromkeys(models | tests, "pass")
