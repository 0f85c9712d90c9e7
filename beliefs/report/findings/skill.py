"""Word the findings on skill."""

from beliefs.report.catalog import Catalog
from beliefs.report.words import Row, anchor, counted, listed, sentences
from warehouse.exporting.units import UNITS


def respondent_anchor(row: Row) -> str | None:
    return anchor("skill", row["kind"], row["arm"], row["model_id"]) if row["model_id"] else None


def pair_anchor(row: Row, name: str, other_name: str) -> str:
    return anchor("pair", row["kind"], row["arm"], name, other_name)


def _named(row: Row, role: str) -> list[Row]:
    return [each for each in row["details"] if each["role"] == role]


def _better(row: Row) -> str:
    """Answers are called forecasts only where dates show that they were."""
    return "forecast clearly better" if row["is_forecast"] else "was clearly more accurate"


def _questions(catalog: Catalog, row: Row) -> str:
    questions = counted(row["n_questions"], catalog.asked(row["kind"]))
    return f"{questions} with a known answer{catalog.arms.scope(row['arm'])}"


def _ratio(catalog: Catalog, row: Row, of_what: str) -> str:
    mart = catalog.mart("key_findings")
    ratio = f"{catalog.error(row['kind'])} is {mart.text(row, 'estimate')} times {of_what}"
    ends = mart.span(row, "estimate")
    return f"{ratio} (95% interval {ends})" if ends else ratio


def _families(catalog: Catalog, row: Row) -> str | None:
    """Name the families of the scored questions, if they are too few for an interval."""
    [found] = catalog.rows(
        """select list(distinct family order by family) as names, count(family) = count(*) as is_all
        from answers where arm = ? and if(? = 'number', error, brier) is not null""",
        row["arm"],
        row["kind"],
    )
    if not found["is_all"] or not found["names"] or len(found["names"]) >= 5:
        return None
    return f"The families are {listed([f'“{name}”' for name in found['names']])}."


def best(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    name, rivals, on = row["subject_name"], _named(row, "rival"), catalog.on(row["kind"])
    runner_up, n_beaten = rivals[0], sum(each["is_clear"] for each in rivals)
    the_best = "the best forecaster" if row["is_forecast"] else "the most accurate"
    leads = f"{name} has the best score"
    if not n_beaten and row["remark"]:
        sentence = f"{leads}{on}, but it cannot be said which {catalog.noun} is {the_best}."
    elif not n_beaten:
        sentence = f"No {catalog.noun} is clearly {the_best}{on}, though {leads}."
    elif n_beaten == len(rivals):
        others = f", and of all {len(rivals) - 1} others" if len(rivals) > 2 else ""
        if len(rivals) == 2:
            others = f", and of {rivals[1]['name']}"
        sentence = (
            f"{name} is {the_best}{on}: it is clearly ahead of the runner-up, "
            f"{runner_up['name']}{others}."
        )
    else:
        sentence = (
            f"{leads}{on}. It is clearly ahead of {n_beaten} of the {len(rivals)} others, "
            f"{'including' if runner_up['is_clear'] else 'but not of'} the runner-up, "
            f"{runner_up['name']}."
        )
    absent = listed([each["name"] for each in _named(row, "left out")])
    note = sentences(
        f"Its {_ratio(catalog, row, 'the usual one')}.",
        f"Over {catalog.some(row['n_models'])} and {_questions(catalog, row)}.",
        row["remark"] and sentences(row["remark"], _families(catalog, row)),
    )
    lacking = f"This ranking leaves out {absent}." if absent else None
    return sentences(sentence, lacking), note, str(respondent_anchor(row))


def elsewhere(catalog: Catalog, row: Row) -> tuple[str, str, str]:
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
    sentence, note, place = _pair(catalog, row, sentence)
    absent = listed([each["name"] for each in _named(row, "absent")])
    return sentence, sentences(note, row["remark"], f"The main ranking lacks {absent}."), place


def _pair(catalog: Catalog, row: Row, sentence: str) -> tuple[str, str, str]:
    name, other = row["subject_name"], row["other_name"]
    ratio = _ratio(catalog, row, f"that of {other}")
    note = f"{name}: its {ratio}. Over {_questions(catalog, row)}."
    return sentence, note, pair_anchor(row, name, other)


def groups(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    first, second = (f"the group “{each['name']}”" for each in row["details"])
    on = catalog.on(row["kind"])
    if row["is_clear"]:
        sentence = f"The average member of {first} {_better(row)}{on} than that of {second}."
    else:
        sentence = f"By their average members, neither {first} nor {second} {_better(row)}{on}."
    return _pair(catalog, row, sentence)


def crowd(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    pool = f"The pool of {counted(row['n_models'], catalog.noun)}"
    member = f"its best member{catalog.on(row['kind'])}, {row['other_name']}"
    if not row["is_clear"]:
        sentence = f"{pool} was not clearly better or worse than {member}."
    elif row["estimate"] < 1:
        sentence = f"{pool} clearly beat {member}."
    else:
        sentence = f"{pool} did clearly worse than {member}, who is known only in hindsight."
    return _pair(catalog, row, sentence)


def overconfidence(catalog: Catalog, row: Row) -> tuple[str, str, str]:
    mart, judged = catalog.mart("key_findings"), _named(row, "judged")
    name, on, everyone = (
        row["subject_name"],
        catalog.on(row["kind"]),
        counted(len(judged), catalog.noun),
    )
    promised = row["details"][0]["estimate"]
    if promised is None:  # the estimate is the stated chance less the share that came about
        size = UNITS[row["unit"]].text(abs(row["estimate"]))
        way = "less" if row["estimate"] > 0 else "more"
        held = f"likeliest outcomes came about {size} percentage points {way} often than it said"
    else:
        intervals = f"{UNITS['share'].in_full(promised)} intervals"
        held = f"{intervals} held the truth {mart.text(row, 'estimate')} of the time"
    note = sentences(
        f"The 95% interval of that {'shortfall' if promised is None else 'share'} is "
        f"{mart.span(row, 'estimate')}, over {_questions(catalog, row)}.",
        "These are too few, or too closely related, to test for overconfidence."
        if row["p_holm"] is None
        else f"Its adjusted p-value is {mart.text(row, 'p_holm')}.",
    )
    found = [each["name"] for each in judged if each["is_clear"]]
    if len(found) == 1:
        sentence = f"{name} is clearly overconfident{on}: its {held}."
        note += f" It is the only one of {everyone}." if len(judged) > 1 else ""
    elif found:
        who = f"Both {catalog.noun}s" if len(found) == 2 else f"All {everyone}"
        who = who if len(found) == len(judged) else f"Of {everyone}, {len(found)}"
        sentence = f"{who} are clearly overconfident{on}. At worst, {name}'s {held}."
        note += f" They are {listed(found)}."
    elif row["p_holm"] is not None:
        sentence = f"No {catalog.noun} is clearly overconfident{on}."
        note = f"Of {everyone}, {name} comes nearest: its {held}. {note}"
    elif len(judged) == 1:
        sentence = f"{name}'s {held}."
    else:
        shares = [each["estimate"] for each in judged]
        sentence = (
            f"The {'intervals' if row['remark'] else intervals} of {everyone} held the truth from "
            f"{UNITS['share'].span(min(shares), max(shares))} of the time."
        )
        note = sentences(row["remark"], f"{name} falls furthest short: its {held}.", note)
    return sentence, note, str(respondent_anchor(row))
