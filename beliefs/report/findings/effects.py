"""Word the findings on levels and rounds. Each returns a sentence, its note and an anchor."""

from dataclasses import dataclass

from beliefs.report.catalog import Catalog
from beliefs.report.columns import Columns
from beliefs.report.page import Row, anchor, count, counted, listed, sentences
from warehouse.exporting.notation import fixed
from warehouse.exporting.units import OWN, UNITS


@dataclass(frozen=True)
class Outcome:
    """An outcome's words. In `did`, `whose` is "the" or a model's name, and `size` the effect."""

    title: str
    axis: str
    did: str
    ways: tuple[str, str]  # for a fall, and for a rise
    did_not: str  # after "without"

    @property
    def noun(self) -> str:
        return self.title if self.title.startswith("Brier") else self.title.lower()


OUTCOMES = {
    "position": Outcome(
        "Position",
        "Shift of the answers",
        "moved {whose} answers {way} by {size}",
        ("down", "up"),
        "moving the answers up or down",
    ),
    "spread": Outcome(
        "Spread",
        "Change in interval width",
        "made {whose} intervals {size} {way}",
        ("narrower", "wider"),
        "changing the intervals' width",
    ),
    "error": Outcome(
        "Error",
        "Change in error; lower is better",
        "made {whose} errors {size} {way}",
        ("smaller", "larger"),
        "changing the errors",
    ),
    "coverage": Outcome(
        "Coverage",
        "Change in intervals that held the truth",
        "{way} {whose} share of intervals that held the truth by {size}",
        ("lowered", "raised"),
        "changing how often they held the truth",
    ),
    "probability": Outcome(
        "Stated chance",
        "Change in the stated chance",
        "{way} {whose} stated chances by {size}",
        ("lowered", "raised"),
        "raising or lowering the stated chances",
    ),
    "brier": Outcome(
        "Brier score",
        "Change in Brier score; lower is better",
        "made {whose} stated chances {way} accurate, changing the Brier score by {size}",
        ("more", "less"),
        "changing the Brier score",
    ),
}


# Where there are ordered options, these two outcomes are also their place and their ranked score.
_WITH_ORDER = OUTCOMES | {
    "probability": Outcome(
        "Chance or place",
        "Change in the stated chance, or the expected place",
        "{way} {whose} stated chances, or expected places among ordered options, by {size}",
        ("lowered", "raised"),
        "raising or lowering the chances or places",
    ),
    "brier": Outcome(
        "Probability score",
        "Change in the probability score; lower is better",
        "made {whose} stated chances {way} accurate, changing the probability score by {size}",
        ("more", "less"),
        "changing the probability score",
    ),
}


def outcome_of(columns: Columns, row: Row) -> Outcome:
    """Return the words for a row's outcome."""
    quantity = columns.quantities.get(row.get("quantity_id") or "")
    asked = [quantity] if quantity else columns.quantities.values()
    has_order = not row.get("option") and any(each["is_ordered"] for each in asked)
    return (_WITH_ORDER if has_order else OUTCOMES)[row["outcome"]]


def effect_anchor(row: Row) -> str:
    keys = ("kind", "factor", "level", "model_id", "quantity_id", "option")
    return anchor("effect", *map(row.get, keys))


def interaction_anchor(row: Row) -> str:
    keys = ("factor", "level", "other_factor", "other_level", "kind")
    return anchor("interaction", *map(row.get, keys))


def _cause(row: Row) -> str:
    change = f"from {row['reference_level']} to {row['level']}"
    if row["factor"] == "round":
        return f"going from round {row['reference_level']} to {row['level']}"
    return f"changing the {row['factor']} {change}"


def _on(catalog: Catalog, row: Row) -> str:
    """Return the cause, with the question where a finding is about one alone."""
    if not row["quantity_id"]:
        return _cause(row)
    option = f"the option “{row['option']}” of " if row["option"] else ""
    return f"on {option}{catalog.quantities[row['quantity_id']]['name']}, {_cause(row)}"


def _size(columns: Columns, result: Row) -> str:
    unit = UNITS[result["unit"]]
    change = abs(result["estimate"] - unit.neutral)
    if unit.name == "ratio":
        return f"{fixed(100 * change, 0 if change >= 0.1 else 1)}%"
    return _amount(columns, result | {"estimate": change})


def _amount(columns: Columns, result: Row) -> str:
    """Such as "0.063 widths", or in a question's own unit, "4.5 (minutes)"."""
    text = columns.text(result, "estimate")
    if result["unit"] == "ratio":
        return f"a ratio of {text}"
    if result["unit"] != OWN:
        return f"{text} {UNITS[result['unit']].label}"
    return f"{text} ({result['unit_name']})" if result["unit_name"] else text


def _did(columns: Columns, result: Row, whose: str = "the") -> str:
    outcome = outcome_of(columns, result)
    way = outcome.ways[result["estimate"] > UNITS[result["unit"]].neutral]
    return outcome.did.format(whose=whose, way=way, size=_size(columns, result))


def _result(columns: Columns, result: Row) -> str:
    """Such as "a ratio of 1.244 (95% interval 1.190 to 1.301)"."""
    ends = columns.cell(result, ("estimate_low", "estimate_high"))
    amount = columns.text(result, "estimate") if result["unit"] == OWN else _amount(columns, result)
    return f"{amount} (95% interval {ends.text})" if ends else amount


def _scope(catalog: Catalog, row: Row) -> str:
    questions = counted(row["n_questions"], catalog.asked(row["kind"]))
    if row["n_scored"] not in (None, row["n_questions"]):
        questions += f" ({count(row['n_scored'])} for accuracy)"
    named = {row["factor"], row["other_factor"]}
    others = [] if row["factor"] == "arm" else sorted(catalog.arms.factors - named)
    over = [f"every {name}" for name in others]
    if row["factor"] == "round" and len(catalog.arms.bases) > 1:
        over = ["the arms that both rounds have"]
    elif len(catalog.arms.rounds) > 1 and "round" not in named:
        over.append("the rounds that have both")
    averaged = f", averaged over {listed(over)}" if over else ""
    models = catalog.some(row["n_models"])
    if row["quantity_id"]:
        return (
            f"Over {models}{averaged}. It speaks of this question and these {catalog.noun}s only."
        )
    return f"Over {models} and {questions}{averaged}."


def _movement(columns: Columns, row: Row) -> str | None:
    """Say so if answers moved in directions that cancel."""
    shifted = {each["outcome"] for each in row["details"] if each["is_clear"]}
    for each in row["details"]:
        if each["role"] == "movement" and each["outcome"] not in shifted:
            return (
                f"Single answers did move, up or down, by typically {_size(columns, row | each)}."
            )
    return None


def _outcomes(row: Row) -> list[Row]:
    results = [row | each for each in row["details"] if each["role"] == "outcome"]
    return sorted(results, key=lambda each: list(OUTCOMES).index(each["outcome"]))


def effect(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    cause, scope, results = _upper(_on(catalog, row)), _scope(catalog, row), _outcomes(row)
    if row["p_holm"] is None:
        note = sentences(row["remark"], scope)
        return f"{cause} cannot be judged.", note, effect_anchor(row)
    clear = [each for each in results if each["is_clear"]]
    # An outcome that could not be tested is passed over, and one measure of accuracy is enough.
    unclear = [
        outcome_of(columns, each).did_not
        for each in results
        if not each["is_clear"] and each["estimate_low"] is not None
        if each["outcome"] != "coverage"
    ]
    if not clear:
        tested = [outcome_of(columns, e).noun for e in results if e["estimate_low"] is not None]
        sentence = f"{cause} made no clear difference to {listed(tested, last='or')}, on average."
        return sentence, sentences(_movement(columns, row), scope), effect_anchor(row)
    sentence = f"{cause} {listed([_did(columns, each) for each in clear])}"
    sentence += f", without clearly {listed(unclear, last='or')}." if unclear else "."
    numbers = (f"{outcome_of(columns, each).title}: {_result(columns, each)}." for each in clear)
    return (
        sentence,
        sentences(*numbers, row["remark"], _movement(columns, row), scope),
        effect_anchor(row),
    )


def no_effect(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    nouns = ("later round",) if row["factor"] == "round" else ("way of asking", "ways of asking")
    tested = counted(row["n_levels"], *nouns)
    answers = "stated chances" if row["kind"] == "event" else "answers"
    title = outcome_of(columns, row).title
    nearest = f"Nearest to it: {_on(catalog, row)}. {title}: {_result(columns, row)}"
    if row["n_levels"] > 1:
        sentence = f"None of the {tested} clearly changed the {answers} on average."
    else:
        sentence = (
            f"The one {nouns[0]} that was tried did not clearly change the {answers} on average."
        )
    return (
        sentence,
        sentences(
            f"{nearest}, with an adjusted p-value of {columns.text(row, 'p_holm')}.",
            _movement(columns, row),
            _scope(catalog, row),
        ),
        effect_anchor(row),
    )


def _of_model(columns: Columns, result: Row, name: str) -> str:
    if result["is_clear"]:
        return "it " + _did(columns, result, f"{name}'s")
    return f"its effect on {name} ({_amount(columns, result)}) is not clear by itself"


def models_differ(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    names = [catalog.models[each["name"]]["name"] for each in row["details"]]
    first, second = (
        _of_model(columns, row | each, name)
        for name, each in zip(names, row["details"], strict=True)
    )
    numbers = (
        f"{name}: {_result(columns, row | each)}."
        for name, each in zip(names, row["details"], strict=True)
    )
    what = outcome_of(columns, row).noun
    sentence = f"What {_cause(row)} did to the {what} depends on the {catalog.noun}"
    is_told = any(each["is_clear"] for each in row["details"])
    return (
        f"{sentence}: {first}, and {second}." if is_told else f"{sentence}.",
        sentences(*numbers, _scope(catalog, row)),
        effect_anchor(row),
    )


def interaction(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    what, other = outcome_of(columns, row).noun, row["other_factor"]
    is_higher = row["estimate"] > UNITS[row["unit"]].neutral
    return (
        f"What {_cause(row)} did to the {what} depends on the {other}: its effect is "
        f"{_size(columns, row)} {'higher' if is_higher else 'lower'} at {row['other_level']} "
        f"than at {row['other_reference_level']}.",
        sentences(f"Interaction: {_result(columns, row)}.", _scope(catalog, row)),
        interaction_anchor(row),
    )


def _upper(text: str) -> str:
    return text[0].upper() + text[1:]
