"""Word the findings on levels and rounds."""

from dataclasses import dataclass, replace

from beliefs.report.catalog import Catalog
from beliefs.report.tables import label_of
from beliefs.report.words import Row, anchor, counted, listed, sentences, upper
from warehouse.exporting.notation import fixed
from warehouse.exporting.units import OWN, UNITS


@dataclass(frozen=True)
class Outcome:
    """An outcome's words. In `did`, `whose` is "the" or a model's name, and `size` the effect."""

    noun: str
    axis: str
    did: str
    ways: tuple[str, str]  # for a fall, and for a rise
    did_not: str  # after "without"

    @property
    def title(self) -> str:
        return upper(self.noun)


OUTCOMES = {
    "position": Outcome(
        "position",
        "Shift of the answers",
        "moved {whose} answers {way} by {size}",
        ("down", "up"),
        "moving the answers up or down",
    ),
    "spread": Outcome(
        "spread",
        "Change in interval width",
        "made {whose} intervals {size} {way}",
        ("narrower", "wider"),
        "changing the intervals' width",
    ),
    "error": Outcome(
        "error",
        "Change in error; lower is better",
        "made {whose} errors {size} {way}",
        ("smaller", "larger"),
        "changing the errors",
    ),
    "coverage": Outcome(
        "coverage",
        "Change in intervals that held the truth",
        "{way} {whose} share of intervals that held the truth by {size}",
        ("lowered", "raised"),
        "changing how often they held the truth",
    ),
    "probability": Outcome(
        "stated chance",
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
    "probability": replace(
        OUTCOMES["probability"],
        noun="chance or place",
        axis="Change in the stated chance, or the expected place",
        did="{way} {whose} stated chances, or expected places among ordered options, by {size}",
        did_not="raising or lowering the chances or places",
    ),
    "brier": replace(
        OUTCOMES["brier"],
        noun="probability score",
        axis="Change in the probability score; lower is better",
        did="made {whose} stated chances {way} accurate, changing the probability score by {size}",
        did_not="changing the probability score",
    ),
}


def outcome_of(catalog: Catalog, row: Row) -> Outcome:
    """Return the words for a row's outcome."""
    quantity = catalog.quantities.get(row.get("quantity_id") or "")
    has_order = quantity["is_ordered"] if quantity else catalog.has_order
    return (_WITH_ORDER if has_order and not row.get("option") else OUTCOMES)[row["outcome"]]


def effect_anchor(row: Row) -> str:
    keys = ("kind", "factor", "level", "model_id", "quantity_id", "option")
    return anchor("effect", *map(row.get, keys))


def interaction_anchor(row: Row) -> str:
    keys = ("factor", "level", "other_factor", "other_level", "kind")
    return anchor("interaction", *map(row.get, keys))


def _cause(catalog: Catalog, row: Row) -> str:
    """Say what was changed, and on which question if a finding is about one alone."""
    change = f"{row['reference_level']} to {row['level']}"
    cause = f"changing the {row['factor']} from {change}"
    if row["factor"] == "round":
        cause = f"going from round {change}"
    if not row["quantity_id"]:
        return cause
    option = f"the option “{row['option']}” of " if row["option"] else ""
    return f"on {option}{catalog.quantities[row['quantity_id']]['name']}, {cause}"


def amount(catalog: Catalog, result: Row) -> str:
    """Such as "0.063 widths", "a ratio of 1.244", or in a question's own unit, "4.5 (minutes)"."""
    unit = catalog.mart("key_findings").unit(result, "estimate")
    text = unit.text(result["estimate"])
    if unit.name == "ratio":
        return f"a ratio of {text}"
    if unit.name == OWN:
        return f"{text} ({unit.label})" if unit.label else text
    return f"{text} {label_of(unit)}".rstrip()


def _size(catalog: Catalog, result: Row) -> str:
    """Say how far an effect is from none, whichever way. That of a ratio is a percentage."""
    change = abs(result["estimate"] - UNITS[result["unit"]].neutral)
    if result["unit"] == "ratio":
        return f"{fixed(100 * change, 0 if change >= 0.1 else 1)}%"
    return amount(catalog, result | {"estimate": change})


def _did(catalog: Catalog, result: Row, whose: str = "the") -> str:
    outcome = outcome_of(catalog, result)
    way = outcome.ways[result["estimate"] > UNITS[result["unit"]].neutral]
    return outcome.did.format(whose=whose, way=way, size=_size(catalog, result))


def with_interval(catalog: Catalog, result: Row) -> str:
    """Such as "a ratio of 1.244 (95% interval 1.190 to 1.301)"."""
    mart = catalog.mart("key_findings")
    if not (ends := mart.span(result, "estimate")):
        return amount(catalog, result)
    if result["unit"] == OWN and (label := mart.unit(result, "estimate").label):
        return f"{mart.text(result, 'estimate')} ({label}; 95% interval {ends})"
    return f"{amount(catalog, result)} (95% interval {ends})"


def _held(catalog: Catalog, row: Row) -> str:
    """Say which levels of the other factors, and which rounds, a comparison is over."""
    arms, fixed_at, over = catalog.arms, "", []
    strata = arms.strata(row["factor"], row["level"], row["reference_level"])
    if row["factor"] == "round":
        return f", averaged over {len(strata)} arms" if len(strata) > 1 else ""
    for name in ["round"] if row["factor"] == "arm" else [*arms.factors, "round"]:
        levels = {each[name] for each in strata if name in each}
        n_all = sum(factor == name for factor, _ in arms.levels)
        if name == row["other_factor"] or n_all < 2 or not levels:
            continue
        if len(levels) == 1:
            fixed_at += f", {'in' if name == 'round' else 'at'} {name} {min(levels)}"
        elif len(levels) == n_all:
            over.append(f"every {name}")
        else:
            over.append(f"{len(levels)} of {n_all} {name}s")
    return fixed_at + (f", averaged over {listed(over)}" if over else "")


def _scope(catalog: Catalog, row: Row) -> str:
    averaged = "" if row["finding_kind"] == "no_effect" else _held(catalog, row)
    models = catalog.some(row["n_models"])
    if row["finding_kind"] == "question_effect":
        models += f" and {counted(row['n_runs'], 'persona')}" if row["n_runs"] else ""
        if not row["is_clear"]:
            return f"Over {models}{averaged}."
        return (
            f"Over {models}{averaged}. It speaks of this question and these {catalog.noun}s only."
        )
    questions = counted(row["n_questions"], catalog.asked(row["kind"]))
    if row["n_scored"] not in (None, row["n_questions"]):
        questions += f" ({row['n_scored']:,} for accuracy)"
    return f"Over {models} and {questions}{averaged}."


def _details(row: Row, role: str) -> list[Row]:
    return [row | each for each in row["details"] if each["role"] == role]


def _movement(catalog: Catalog, row: Row) -> str | None:
    """Say so if answers moved in directions that cancel."""
    shifted = {each["outcome"] for each in _details(row, "outcome") if each["is_clear"]}
    moved = [each for each in _details(row, "movement") if each["outcome"] not in shifted]
    if not moved:
        return None
    return f"Single answers did move, up or down, by typically {_size(catalog, moved[0])}."


def _dissent(catalog: Catalog, row: Row) -> str | None:
    """Name the models whose own clear effect the finding does not hold of."""
    names = [catalog.models[each["name"]]["name"] for each in _details(row, "dissent")]
    if not names:
        return None
    if row["is_clear"]:
        return f"For {listed(names)}, it clearly went the other way."
    return f"Taken alone, {listed(names)} did clearly change on at least one question."


def _where(catalog: Catalog, row: Row) -> str:
    return (
        f"on any {catalog.asked(row['kind'])} that could be tested"
        if row["quantity_id"]
        else "on average"
    )


def effect(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    cause, scope, place = upper(_cause(catalog, row)), _scope(catalog, row), effect_anchor(row)
    if row["p_holm"] is None:
        return f"{cause} cannot be judged.", sentences(row["remark"], scope), place
    tested = [each for each in _details(row, "outcome") if each["estimate_low"] is not None]
    tested.sort(key=lambda each: list(OUTCOMES).index(each["outcome"]))
    if not (clear := [each for each in tested if each["is_clear"]]):
        nouns = listed([outcome_of(catalog, each).noun for each in tested], last="or")
        # A question that is not clear stands for its level only if no other is clear either.
        cause = upper(_cause(catalog, row | {"quantity_id": None}))
        sentence = f"{cause} made no clear difference to the {nouns}, {_where(catalog, row)}."
        note = sentences(_movement(catalog, row), scope)
        return sentences(sentence, _dissent(catalog, row)), note, place
    # One measure of accuracy is enough to say that nothing changed.
    unclear = [each for each in tested if not each["is_clear"] and each["outcome"] != "coverage"]
    sentence = f"{cause} {listed([_did(catalog, each) for each in clear])}"
    if unclear:
        did_not = [outcome_of(catalog, each).did_not for each in unclear]
        sentence += f", without clearly {listed(did_not, last='or')}"
    causes = [
        "who answers" if each["name"] == "model" else f"the {each['name']}"
        for each in _details(row, "depends on")
    ]
    note = sentences(
        *(f"{outcome_of(catalog, each).title}: {with_interval(catalog, each)}." for each in clear),
        f"It depends on {' and on '.join(causes)}." if causes else None,
        _movement(catalog, row),
        scope,
    )
    return sentences(f"{sentence}.", _dissent(catalog, row)), note, place


def no_effect(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    nouns = (
        ("later round",)
        if row["factor"] == "round"
        else ("other way of asking", "other ways of asking")
    )
    answers = "stated chances" if row["kind"] == "event" else "answers"
    where = _where(catalog, row)
    sentence = f"The one {nouns[0]} did not clearly change the {answers} {where}."
    if row["n_levels"] > 1:
        tested = counted(row["n_levels"], *nouns)
        none = "Neither" if row["n_levels"] == 2 else "None"
        sentence = f"{none} of the {tested} clearly changed the {answers} {where}."
    nearest = (
        f"Nearest to it: {_cause(catalog, row)}. {outcome_of(catalog, row).title}: "
        f"{with_interval(catalog, row)}, with an adjusted p-value of "
        f"{catalog.mart('key_findings').text(row, 'p_holm')}."
    )
    note = sentences(_scope(catalog, row), nearest, _movement(catalog, row))
    return sentences(sentence, _dissent(catalog, row)), note, effect_anchor(row)


def models_differ(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    results, clauses, numbers = _details(row, "model"), [], []
    for each in results:
        name = catalog.models[each["name"]]["name"]
        numbers.append(f"{name}: {with_interval(catalog, each)}.")
        if each["is_clear"]:
            clauses.append("it " + _did(catalog, each, f"{name}'s"))
        else:
            clauses.append(f"its effect on {name} ({amount(catalog, each)}) is not clear by itself")
    what = outcome_of(catalog, row).noun
    sentence = f"What {_cause(catalog, row)} did to the {what} depends on the {catalog.noun}"
    if any(each["is_clear"] for each in results):
        sentence += f": {', and '.join(clauses)}"
    return f"{sentence}.", sentences(*numbers, _scope(catalog, row)), effect_anchor(row)


def interaction(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    what, other = outcome_of(catalog, row).noun, row["other_factor"]
    is_higher = row["estimate"] > UNITS[row["unit"]].neutral
    return (
        f"What {_cause(catalog, row)} did to the {what} depends on the {other}: its effect is "
        f"{_size(catalog, row)} {'higher' if is_higher else 'lower'} at {row['other_level']} "
        f"than at {row['other_reference_level']}.",
        sentences(f"Interaction: {with_interval(catalog, row)}.", _scope(catalog, row)),
        interaction_anchor(row),
    )
