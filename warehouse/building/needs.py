"""Find the dbt models that a build may leave alone, because the study has no data for them.

`dbt_project.yml` tags each dbt model that has no rows without a certain kind of data. The project's
own seeds and the staging views are left alone too, for as long as the project is the same.
"""

from collections.abc import Mapping
from typing import Any

from warehouse.building.project import code_hash
from warehouse.building.stamps import BUILT, Connection
from warehouse.database import fetch, has_table
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history
from warehouse.study.registries import REGISTRIES, SEEDED, Claim, LeaderboardScore

LEFT_ALONE = "BELIEFS_LEFT_ALONE"  # the variable that names them to the plugin


def lacking(study: StudyFolder, connection: Connection) -> set[str]:
    """Return the tags of the kinds of data that a study, with its history, does not have."""

    def has_rows(query: str) -> bool:
        return bool(connection.sql(f"{query} limit 1").fetchall())

    quantities = study.quantities.values()
    arms = set(map(study.design.arm_of, study.history.conditions))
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
    has["traits"] = has["labs"] or has["scores"]
    has["routes"] = (
        study.is_paper or has["replies"] or any(m.litellm_model for m in study.models.values())
    )
    return {f"needs_{kind}" for kind, is_there in has.items() if not is_there}


def idle_models(study: StudyFolder, connection: Connection) -> list[str]:
    """Return the dbt models and seeds that this code has built, and would only build the same."""
    if not has_table(connection, "builds", "models"):
        return []
    study = study.with_history(read_history(connection))
    built = fetch(connection, "from builds.models where code_hash = ?", code_hash(study))
    tags = lacking(study, connection)

    def names(query: str) -> set[str]:
        return {name for (name,) in connection.sql(query).fetchall()}

    tables = "select table_name from duckdb_tables() where schema_name"
    fixed = names(f"{tables} = 'seeds'") - {kind.registry for kind in SEEDED}
    # dbt would also skip a user's own test that reads only views, whose rows may have changed.
    if not (study.own_dbt_folders or study.is_checkout):
        fixed |= names("select view_name from duckdb_views() where schema_name = 'staging'")
    empty = names(f"{tables} in ('main', 'intermediate', 'seeds') and estimated_size = 0")
    without_data = {row["name"] for row in built if tags & set(row["tags"])}
    without_data |= {kind.registry for kind in REGISTRIES if not study.entries(kind)}
    return [row["name"] for row in built if row["name"] in fixed | (without_data & empty)]


def selectors(connection: Connection, names: list[str]) -> list[str]:
    """Name these dbt models by whole tags where possible: dbt scans the project for each name."""
    tags = connection.execute(
        """select tag, list(name) from (select name, unnest(tags) as tag from builds.models)
        group by tag having list_has_all(?::varchar[], list(name)) order by tag""",
        [names],
    ).fetchall()
    tagged = {name for _, members in tags for name in members}
    return [f"tag:{tag}" for tag, _ in tags] + [name for name in names if name not in tagged]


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
