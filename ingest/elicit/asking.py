"""Word the part of a prompt that asks for an answer in its form."""

import re

from udfs.answers import PROBABILITY_KEY
from udfs.levels import PERCENT, STANDARD_LEVELS, Levels, answer_keys, confidence_of, level_key
from udfs.options import CHANCES_KEY, PICK_KEY, YES_OR_NO, option_key
from udfs.patterns import PERCENT_KEY, Pattern
from udfs.replies import Form

_COUNTS = dict(enumerate(["three", "four", "five", "six", "seven", "eight", "nine"], start=3))


def placeholders(form: Form) -> dict[str, str]:
    """Return the text of each placeholder that follows the form."""
    if form.options:
        return _for_options(form)
    levels, reply_format = form.levels, _in_text(form) if form.is_text else _in_json(form)
    if not levels:
        return {"keys": f'"{PROBABILITY_KEY}"', "reply_format": reply_format, "options": ""}
    return {
        "options": "",
        "quantiles": _request(form),
        "keys": _keys(levels),
        "point": _point(levels),
        "confidence": f"{confidence_of(levels):g}" if len(levels) == 2 else "",
        "reply_format": reply_format,
    }


def _for_options(form: Form) -> dict[str, str]:
    """Fill the placeholders for options. $reply_format lists them too, and so asks in full."""
    listed = "\n".join(f"- {option}" for option in form.options)
    if form.is_pick and form.is_played:
        task = "Pick one of these options:"
    elif form.is_pick and form.options == YES_OR_NO:
        task = "Say whether it is more likely to happen or not. The options are:"
    elif form.is_pick:
        task = "Pick the one of these options that you think most likely:"
    else:
        task = "Give your chance for each of these options, so that the chances add up to "
        task += "100%:" if form.is_text else "1:"
    if form.is_text:
        how = _in_text(form)
    elif form.is_pick:
        how = _object("question", {PICK_KEY: "the option, spelled exactly as above"})
    else:
        meaning = (
            'a list with an object for each option, whose keys are "option", spelled exactly as '
            'above, and "probability", a plain number from 0 to 1'
        )
        how = _object("question", {CHANCES_KEY: meaning})
    return {
        "options": listed,
        "keys": f'"{key_of(form)}"',
        "reply_format": f"{task}\n{listed}\n\n{how}",
    }


def key_of(form: Form) -> str:
    """Name the member of a reply in JSON that answers an event or a question with options."""
    if form.options:
        return PICK_KEY if form.is_pick else CHANCES_KEY
    return PROBABILITY_KEY


def names_options(prompt: str, form: Form) -> bool:
    text = option_key(prompt)
    return all(re.search(rf"(?<!\w){re.escape(option_key(o))}(?!\w)", text) for o in form.options)


def _request(form: Form) -> str:
    levels = form.levels
    if len(levels) == 1 and form.is_played:
        return "Give one number."
    if len(levels) == 1:
        return (
            "Give one number, your best estimate: the value that you think the truth is as likely "
            "to fall below as above."
        )
    if len(levels) == 2:
        return (
            f"Give your {confidence_of(levels):g}% interval: a lower and an upper end, such that "
            f"you think the truth falls below the lower with a chance of {levels[0] / PERCENT:g}%, "
            "and above the upper with the same chance."
        )
    first, *others = keys = answer_keys(levels)
    return (
        f"Give {_COUNTS.get(len(keys), len(keys))} quantiles of your belief, in ascending "
        f"order: {first} is the value that you think the truth falls below with a chance of "
        f"{levels[0] / PERCENT:g}%, and likewise {_listed(others)}."
    )


def _keys(levels: Levels) -> str:
    return _listed([f'"{key}"' for key in answer_keys(levels)])


def _point(levels: Levels) -> str:
    return "your p50, once more" if "p50" in answer_keys(levels) else "your median"


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else items[0]


def _in_json(form: Form) -> str:
    levels = form.levels
    match len(levels):
        case 0:
            keys = {PROBABILITY_KEY: "the chance that it happens, a plain number from 0 to 1"}
        case 1:
            keys = {"point": f"your {'answer' if form.is_played else 'estimate'}, a plain number"}
        case 2:
            keys = {end: f"the {end} end, a plain number" for end in answer_keys(levels)}
        case _:
            keys = {
                "point_estimate": _point(levels),
                "quantiles": f"an object with the keys {_keys(levels)}, each a plain number",
            }
    if levels and not form.is_played:
        keys["citations"] = (
            "a list of at most three works that shaped your view. Leave it empty sooner than guess"
        )
    return _object("quantity" if levels else "event", keys)


def _object(subject: str, keys: dict[str, str]) -> str:
    keys = {
        "interpretation": f"the {subject} as you understood it, in one sentence",
        **keys,
        "reasoning_summary": "your reasons, in two or three sentences",
    }
    lines = [f'- "{key}": {meaning}.' for key, meaning in keys.items()]
    return "\n".join(["Reply with one JSON object and nothing else. Its keys are:", *lines])


def _in_text(form: Form) -> str:
    """Ask for reasons only if the pattern's words will tell the answer from the numbers in them."""
    pattern = Pattern(form.pattern)
    task = "Reply with your answer and nothing else, in"
    if pattern.has_label:
        task = "Give your reasons in two or three sentences. Then end your reply in"
    if form.is_pick:
        return (
            f"{task} exactly this form, with only the option in place of OPTION:\n{pattern.example}"
        )
    one, *others = pattern.stand_ins
    places = f"each of {_listed(pattern.stand_ins)}" if others else one
    spelling = "no unit and no thousands separators"
    if not form.levels:
        is_percent = pattern.names == [PERCENT_KEY] or "%" in pattern.texts[-1]
        spelling = (
            "the chance in percent, from 0 to 100" if is_percent else "the chance from 0 to 1"
        )
    mark = ", and a decimal comma" if form.decimal_mark == "," else ""
    example = "\n".join(f"{option}: NUMBER%" for option in form.options) or pattern.example
    return (
        f"{task} exactly this form, with a plain number in place of {places} ({spelling}{mark}):\n"
        f"{example}"
    )


def asks_for(prompt: str, levels: Levels) -> bool:
    """Whether a prompt asks for these levels. The usual quantiles need not be named.

    An interval's prompt names its confidence, or the levels of both its ends.
    """
    named = set(re.findall(r"\bp\d\d?(?:\.\d+)?\b", prompt))
    if len(levels) > 2:
        return tuple(levels) == STANDARD_LEVELS or named == set(map(level_key, levels))
    if len(named) > 2:
        return False
    if len(levels) == 1:
        return True
    figures = {figure.replace(",", ".") for figure in re.findall(r"\d+(?:[.,]\d+)?", prompt)}
    ends = {f"{level / PERCENT:g}" for level in levels}
    return f"{confidence_of(levels):g}" in figures or ends <= figures
