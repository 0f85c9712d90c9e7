"""Word the findings on skill. Each returns a sentence, its note and an anchor."""

from beliefs.report.catalog import Catalog
from beliefs.report.columns import Columns
from beliefs.report.page import Row, anchor, counted, listed, percent, sentences


def respondent_anchor(row: Row) -> str:
    return anchor("skill", row["kind"], row["arm"], row["model_id"])


def pair_anchor(row: Row, name: str, other_name: str) -> str:
    return anchor("pair", row["kind"], row["arm"], name, other_name)


def _named(row: Row, role: str) -> list[Row]:
    return [each for each in row["details"] if each["role"] == role]


def _better(row: Row) -> str:
    """Answers are called forecasts only where dates show that they were."""
    return "forecast clearly better" if row["is_forecast"] else "was clearly more accurate"


def _questions(catalog: Catalog, row: Row) -> str:
    return f"{counted(row['n_questions'], catalog.asked(row['kind']))} with a known answer"


def _ratio(catalog: Catalog, columns: Columns, row: Row, of_what: str) -> str:
    ends = columns.cell(row, ("estimate_low", "estimate_high"))
    error = catalog.error(row["kind"])
    times = f"{columns.text(row, 'estimate')} times {of_what}"
    return f"{error} is {times}" + (f" (95% interval {ends.text})" if ends else "")


def best(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    name, rivals, on = row["subject_name"], _named(row, "rival"), catalog.on(row["kind"])
    beaten = [each["name"] for each in rivals if each["is_clear"]]
    rest = [each["name"] for each in reversed(rivals) if not each["is_clear"]]
    absent = [each["name"] for each in _named(row, "left out")]
    over = f"{catalog.some(row['n_models'])} and {_questions(catalog, row)}"
    scope = f"Over {over}{catalog.arms.scope(row['arm'])}."
    lacking = f"This ranking leaves out {listed(absent)}." if absent else None
    the_best = "the best forecaster" if row["is_forecast"] else "the most accurate"
    if row["remark"] and not beaten:
        sentence = f"It cannot be said which {catalog.noun} is {the_best}{on}."
        return sentence, sentences(row["remark"], lacking, scope), respondent_anchor(row)
    if not beaten:
        sentence = f"No {catalog.noun} is clearly {the_best}{on}."
    elif len(beaten) == row["n_models"] - 1:
        others = listed(beaten) if len(beaten) < 3 else f"all {len(beaten)} others"
        did = "forecast best" if row["is_forecast"] else "was the most accurate"
        sentence = f"{name} {did}{on}, and is clearly ahead of {others}."
    else:
        others = (
            listed(rest) if 0 < len(rest) < 3 else f"the other {row['n_models'] - 1 - len(beaten)}"
        )
        sentence = (
            f"{name} has the best score{on}. It is clearly ahead of {listed(beaten)}, but not of "
            f"{others}."
        )
    whose = "Its" if beaten else f"{name} leads, but is not clearly ahead of anyone. Its"
    note = f"{whose} {_ratio(catalog, columns, row, 'the usual one')}. {scope}"
    return sentences(sentence, lacking), note, respondent_anchor(row)


def elsewhere(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    """Set the best of those whom the main ranking lacks against the best whom it met."""
    name, other, on = row["subject_name"], row["other_name"], catalog.on(row["kind"])
    where = f"Where they last met ({catalog.arms.name(row['arm'])})"
    if row["remark"]:
        sentence = f"{where}, it cannot be said whether {name} or {other} did better{on}."
    elif not row["is_clear"]:
        sentence = f"{where}, neither {name} nor {other} {_better(row)}{on}."
    else:
        first, second = (name, other) if row["estimate"] < 1 else (other, name)
        sentence = f"{where}, {first} {_better(row)}{on} than {second}."
    sentence, note, place = _pair(catalog, columns, row, sentence)
    absent = listed([each["name"] for each in _named(row, "absent")])
    return sentence, sentences(note, row["remark"], f"The main ranking lacks {absent}."), place


def _pair(catalog: Catalog, columns: Columns, row: Row, sentence: str) -> tuple[str, str, str]:
    name, other = row["subject_name"], row["other_name"]
    return (
        sentence,
        f"{name}: its {_ratio(catalog, columns, row, f'that of {other}')}. Over "
        f"{_questions(catalog, row)}{catalog.arms.scope(row['arm'])}.",
        pair_anchor(row, name, other),
    )


def groups(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    first, second = (f"the group “{each['name']}”" for each in row["details"])
    on = catalog.on(row["kind"])
    if row["is_clear"]:
        sentence = f"The average member of {first} {_better(row)}{on} than that of {second}."
    else:
        sentence = f"By their average members, neither {first} nor {second} {_better(row)}{on}."
    return _pair(catalog, columns, row, sentence)


def crowd(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    pool = f"The pool of {counted(row['n_models'], catalog.noun)}"
    member = f"its best member{catalog.on(row['kind'])}, {row['other_name']}"
    if not row["is_clear"]:
        sentence = f"{pool} was not clearly better or worse than {member}."
    elif row["estimate"] < 1:
        sentence = f"{pool} clearly beat {member}."
    else:
        sentence = f"{pool} did clearly worse than {member}, who is known only in hindsight."
    return _pair(catalog, columns, row, sentence)


def overconfidence(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    promised, *found = row["details"]
    name, judged = row["subject_name"], counted(row["n_models"], catalog.noun)
    low, high = (columns.text(row, f"estimate_{end}") for end in ("low", "high"))
    if row["kind"] == "event":
        size = columns.text({"unit": row["unit"], "estimate": abs(row["estimate"])}, "estimate")
        held = (
            f"likeliest outcomes came about {size} percentage points "
            f"{'less' if row['estimate'] > 0 else 'more'} often than it said"
        )
        what, is_over = "shortfall", row["estimate"] > 0
    else:
        held = (
            f"{percent(promised['estimate'])} intervals held the truth "
            f"{columns.text(row, 'estimate')} of the time"
        )
        what, is_over = "share", row["estimate"] < promised["estimate"]
    note = (
        f"The 95% interval of that {what} is {low} to {high}, over "
        f"{_questions(catalog, row)}{catalog.arms.scope(row['arm'])}."
    )
    if is_over:
        note += f" Its adjusted p-value is {columns.text(row, 'p_holm')}."
    on = catalog.on(row["kind"])
    if not found:
        sentence = f"No {catalog.noun} is clearly overconfident{on}."
        note = f"Of {judged}, {name} comes nearest: its {held}. {note}"
    elif len(found) == 1:
        sentence = f"Of {judged}, {name} is clearly overconfident{on}: its {held}."
    else:
        everybody = f"Both {catalog.noun}s" if len(found) == 2 else f"All {judged}"
        who = everybody if len(found) == row["n_models"] else f"Of {judged}, {len(found)}"
        note += f" They are {listed([each['name'] for each in found])}."
        sentence = f"{who} are clearly overconfident{on}. At worst, {name}'s {held}."
    return sentence, note, respondent_anchor(row)
