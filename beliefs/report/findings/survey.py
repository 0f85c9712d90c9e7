"""Word the findings on how the models' answers differ from the people's."""

from beliefs.report.catalog import Catalog
from beliefs.report.findings.effects import amount, with_interval
from beliefs.report.words import Row, anchor, counted, sentences

_MOST_NAMED = 3


def gap_anchor(row: Row) -> str:
    """Name a row of survey_gaps, or one of trait_gaps."""
    keys = ["model_id", "benchmark_id", "quantity_id"]
    if row.get("trait"):
        keys += ["trait", "trait_value", "option"]
    return anchor("gap", *map(row.get, keys))


def as_gap(finding: Row) -> Row:
    """Return a finding with the keys of the row that it tells of."""
    people = finding["details"][1]["name"]
    return finding | {
        "benchmark_id": people,
        "trait": finding["factor"],
        "trait_value": finding["level"],
    }


def _who_differs(catalog: Catalog, row: Row, how: str) -> str:
    """Count the questions on which each model clearly differs from the people."""
    differing, tested = (
        {each["name"]: int(each["estimate"]) for each in row["details"] if each["role"] == role}
        for role in ("differing", "tested")
    )
    questions = counted(row["n_questions"], "question")
    if not any(differing.values()):
        return f"{how}, no model differs clearly from the people, over {questions}."
    if len(tested) > _MOST_NAMED:
        n_models = sum(n > 0 for n in differing.values())
        return (
            f"{how}, {n_models} of {len(tested)} models {'differ' if n_models > 1 else 'differs'} "
            f"clearly from the people on at least one of {questions}."
        )
    first, *rest = sorted(tested, key=lambda key: -differing[key])
    clauses = [
        f"{catalog.models[first]['name']} differs clearly from the people on {differing[first]} of "
        f"{counted(tested[first], 'question')}",
        *(f"{catalog.models[k]['name']} on {differing[k] or 'none'} of {tested[k]}" for k in rest),
    ]
    return f"{how}, {', and '.join(clauses)}."


def _told(catalog: Catalog, row: Row, how: str, example: str) -> tuple[str, str, str]:
    """An example that is not clear is only the nearest, and goes in the note."""
    option = f"“{row['option']}” in " if row["option"] else ""
    example = f"on {option}{catalog.quantities[row['quantity_id']]['name']}, {example}"
    sentence = _who_differs(catalog, row, how)
    note = (
        f"That gap is {with_interval(catalog, row)}, over {counted(row['n_runs'], 'persona')}"
        f"{catalog.arms.scope(row['arm'])}."
    )
    if row["is_clear"]:
        return f"{sentence} Most clearly, {example}.", note, gap_anchor(as_gap(row))
    return sentence, f"Nearest to it: {example}. {note}", gap_anchor(as_gap(row))


def _both(catalog: Catalog, row: Row, unit: str | None = None) -> tuple[str, str]:
    """Write the model's number and the people's, each with whose it is."""
    ours, theirs = (
        f"{amount(catalog, row | each | {'unit': unit or each['unit']})} for "
        f"{catalog.models[each['name']]['name']}"
        for each in row["details"][:2]
    )
    return ours, theirs


def level(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    what = "mean" if row["kind"] == "number" else "share"
    if catalog.quantities[row["quantity_id"]]["is_ordered"]:
        what = "mean place"
    example = f"the {what} is {', and '.join(_both(catalog, row))}"
    return _told(catalog, row, "In the level of the answers", example)


def variety(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    way = "less" if row["estimate"] < 0 else "more"
    example = f"the model varies {way}: the variety is {', and '.join(_both(catalog, row))}"
    return _told(catalog, row, "In the variety of the answers", example)


def traits(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    example = (
        f"{row['factor']} {row['level']} rather than {row['reference_level']} goes with a "
        f"difference of {', and of '.join(_both(catalog, row, row['unit']))}"
    )
    sentence, note, place = _told(catalog, row, "In how traits go with answers", example)
    return sentence, sentences(note, "These are associations, not effects of a trait."), place
