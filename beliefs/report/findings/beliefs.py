"""Word the findings on what the models believe, which rest on no test."""

from beliefs.report.catalog import Catalog
from beliefs.report.kinds import EVENT, POINT
from beliefs.report.words import Row, anchor, counted, sentences

LITERATURE_ANCHOR = "literature"


def quantity_anchor(row: Row) -> str:
    return anchor("quantity", row["quantity_id"])


def _numbers(catalog: Catalog, row: Row) -> list[str]:
    """Write each of a finding's details."""
    return [catalog.mart("key_findings").text(row | each, "estimate") for each in row["details"]]


def _scope(catalog: Catalog, row: Row) -> str:
    return catalog.some(row["n_models"]) + catalog.arms.scope(row["arm"])


def literature(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    inside, centers = _numbers(catalog, row)
    share = catalog.mart("key_findings").text(row, "estimate")
    return (
        f"Of {centers} centers on {counted(row['n_questions'], 'quantity', 'quantities')} with a "
        f"range from the literature, {inside} ({share}) lie inside it.",
        f"Over {_scope(catalog, row)}.",
        LITERATURE_ANCHOR,
    )


def disagreement(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    (low, high), (lowest, highest) = _numbers(catalog, row), row["details"]
    quantity = catalog.quantities[row["quantity_id"]]
    which = "headline quantities" if row["set_id"] else "quantities"
    yardstick = "" if quantity["kind"] == POINT else ", next to their own uncertainty"
    return (
        f"Of the {row['n_questions']:,} {which}, the {catalog.noun}s disagree most on "
        f"{quantity['name']}{yardstick}: their centers run from {low} ({lowest['name']}) to "
        f"{high} ({highest['name']}).",
        f"That gap is {catalog.mart('key_findings').text(row, 'estimate')} widths, over "
        f"{_scope(catalog, row)}.",
        quantity_anchor(row),
    )


def rereading(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    sentence = (
        f"{row['estimate']:,.0f} of {row['n_runs']:,} answers "
        f"{'was' if row['estimate'] == 1 else 'were'} recorded with other numbers than the reply "
        "gives."
    )
    if row["details"]:
        before, after = _numbers(catalog, row)
        moved = f"{catalog.cell_name(row)} furthest: from {before} to {after}"
        sentence += f" Reading them again moves {moved}."
    return sentence, f"An exact count{catalog.arms.scope(row['arm'])}.", anchor("arm", row["arm"])


def pool(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    members = catalog.members(each["name"] for each in row["details"])
    note = sentences(f"From {_scope(catalog, row)}.", members, row["remark"])
    return belief(catalog, row), note, quantity_anchor(row)


def belief(catalog: Catalog, pooled: Row) -> str:
    """Say what a question's pool is, from its finding or its row of any_pools."""
    quantity = catalog.quantities[pooled["quantity_id"]]
    name, unit = quantity["name"], f" ({quantity['unit']})" if quantity["unit"] else ""
    middle, low, high = (
        quantity["measure"].text(pooled[f"estimate{end}"]) for end in ("", "_low", "_high")
    )
    panel = "panel's members" if catalog.benchmarks else f"{catalog.noun}s"
    who = f"Together, the {panel}" if pooled["n_models"] > 1 else "The answers"
    if quantity["has_personas"]:
        who = "Taken together, the personas"
    if pooled["option"]:
        said = f"{who} find “{pooled['option']}” the likeliest for {name}, at {middle}."
    elif quantity["kind"] == EVENT:
        said = f"{who} put the chance of “{name}” at {middle}."
    elif quantity["has_personas"]:
        said = f"The personas' middle answer for {name} is {middle}{unit}."
    elif pooled["estimate_low"] is None:
        said = (
            f"The middle answer for {name} is {middle}{unit}. The answers are points, and state no "
            "uncertainty."
        )
    else:
        said = (
            f"{who} put {name} at {middle}{unit}, with a 90% chance that it lies between {low} "
            f"and {high}."
        )
    return sentences(said, quantity["truth"] and f"The true answer is {quantity['truth'].text}.")
