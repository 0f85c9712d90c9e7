"""Word the findings on skill. Each returns a sentence, its note and an anchor."""

from beliefs.report.catalog import Catalog
from beliefs.report.columns import Columns
from beliefs.report.page import Row, anchor, counted, listed, percent, sentences


def respondent_anchor(kind: str, model_id: str | None) -> str:
    return anchor("skill", kind, model_id)


def pair_anchor(kind: str, name: str, other_name: str) -> str:
    return anchor("pair", kind, name, other_name)


def _questions(row: Row) -> str:
    noun = "event" if row["kind"] == "event" else "question"
    return f"{counted(row['n_questions'], noun)} with a known answer"


def _of_kind(catalog: Catalog, row: Row) -> str:
    """In a study of both kinds, each has its own contest."""
    return f" on {row['kind']}s" if len(catalog.kinds) > 1 else ""


def _ratio(columns: Columns, row: Row, of_what: str) -> str:
    ends = columns.cell(row, ("estimate_low", "estimate_high"))
    error = "Brier score" if row["kind"] == "event" else "error"
    times = f"{columns.text(row, 'estimate')} times {of_what}"
    return f"{error} is {times}" + (f" (95% interval {ends.text})" if ends else "")


def best(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    name, rivals, on = row["subject_name"], row["details"], _of_kind(catalog, row)
    beaten = [each["name"] for each in rivals if each["is_clear"]]
    rest = [each["name"] for each in reversed(rivals) if not each["is_clear"]]
    over = f"{catalog.some(row['n_models'])} and {_questions(row)}"
    scope = f"Over {over}{catalog.arms.scope(row['arm'])}."
    place = respondent_anchor(row["kind"], row["model_id"])
    if row["remark"] and not beaten:
        sentence = f"It cannot be said which {catalog.noun} forecasts best{on}."
        return sentence, sentences(row["remark"], scope), place
    if not beaten:
        sentence = f"No {catalog.noun} is clearly the best forecaster{on}."
    elif len(beaten) == row["n_models"] - 1:
        others = listed(beaten) if len(beaten) < 3 else f"all {len(beaten)} others"
        sentence = f"{name} forecast best{on}, and is clearly ahead of {others}."
    else:
        others = (
            listed(rest) if 0 < len(rest) < 3 else f"the other {row['n_models'] - 1 - len(beaten)}"
        )
        sentence = (
            f"{name} has the best forecasting score{on}. It is clearly ahead of "
            f"{listed(beaten)}, but not of {others}."
        )
    whose = "Its" if beaten else f"{name} leads, but is not clearly ahead of anyone. Its"
    return sentence, f"{whose} {_ratio(columns, row, 'the usual one')}. {scope}", place


def _pair(catalog: Catalog, columns: Columns, row: Row, sentence: str) -> tuple[str, str, str]:
    name, other = row["subject_name"], row["other_name"]
    return (
        sentence,
        f"{name}: its {_ratio(columns, row, f'that of {other}')}. Over "
        f"{_questions(row)}{catalog.arms.scope(row['arm'])}.",
        pair_anchor(row["kind"], name, other),
    )


def groups(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    first, second = (f"the group “{each['name']}”" for each in row["details"])
    on = _of_kind(catalog, row)
    if row["is_clear"]:
        sentence = f"Pooled, {first} forecast clearly better{on} than {second}."
    else:
        sentence = f"Pooled, neither {first} nor {second} forecast clearly better{on}."
    return _pair(catalog, columns, row, sentence)


def crowd(catalog: Catalog, columns: Columns, row: Row) -> tuple[str, str, str]:
    pool = f"The pool of {counted(row['n_models'], catalog.noun)}"
    member = f"its best member{_of_kind(catalog, row)}, {row['other_name']}"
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
    held = (
        f"{percent(promised['estimate'])} intervals held the truth "
        f"{columns.text(row, 'estimate')} of the time"
    )
    low, high = (columns.text(row, f"estimate_{end}") for end in ("low", "high"))
    note = (
        f"The 95% interval of that share is {low} to {high}, over "
        f"{_questions(row)}{catalog.arms.scope(row['arm'])}."
    )
    if row["estimate"] < promised["estimate"]:
        note += f" Its adjusted p-value is {columns.text(row, 'p_holm')}."
    if not found:
        sentence = f"No {catalog.noun} is clearly overconfident."
        note = f"Of {judged}, {name} comes nearest: its {held}. {note}"
    elif len(found) == 1:
        sentence = f"Of {judged}, {name} is clearly overconfident: its {held}."
    else:
        who = f"All {judged}" if len(found) == row["n_models"] else f"Of {judged}, {len(found)}"
        sentence = f"{who} are clearly overconfident. At worst, {name}'s {held}."
    return sentence, note, respondent_anchor(row["kind"], row["model_id"])
