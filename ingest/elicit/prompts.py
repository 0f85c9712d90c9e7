"""Make the text that a model is sent: from a template, or from a prompt that was imported."""

import re
from collections.abc import Iterable, Mapping
from string import Template

from ingest.elicit import asking
from udfs.levels import STANDARD_LEVELS
from udfs.replies import Form
from warehouse.errors import StudyError
from warehouse.study.contexts import CONTEXT
from warehouse.study.design import PlannedArm
from warehouse.study.registries import Quantity
from warehouse.study.templates import names_in, turns_of

_MEMORY_RULES = (
    "Rely on what you already know. Use no search, code or other tool, and do not try to piece "
    "together a survey of the evidence: say what you yourself believe."
)
_TOOL_RULES = "You may search the web and run code first. Then say what you yourself believe."
_NO_ROUND = "The request uses $round, so name one: beliefs elicit --round NAME."
_USUAL_FORM = Form(STANDARD_LEVELS)
_IMPORTED_SIGN_CLAUSES = re.compile(r"(?m)(^Sign convention.*\n(?:- .*\n)*)(- .*\n)(- .*\n)")
_NEXT_TURN = "\n\n--- turn {}, after the model's reply ---\n\n"
_MARK = re.compile(r"\0(\w+)\0")  # keeps the place of a text that goes in later

Turns = tuple[str, ...]


def joined(turns: Turns) -> str:
    """Return a prompt as one text, which is how it is shown, stored and hashed."""
    first, *later = turns
    text = first + "".join(_NEXT_TURN.format(n) + turn for n, turn in enumerate(later, start=2))
    return with_open_traits(text)


def marks(names: Iterable[str]) -> dict[str, str]:
    """Return what keeps the place of each of these placeholders, until `with_texts` fills it."""
    return {name: f"\0{name}\0" for name in names}


def marked_in(text: str) -> list[str]:
    return _MARK.findall(text)


def with_texts(marked: str, texts: Mapping[str, str]) -> str:
    """Fill the marked places in one pass, so that nothing in the texts is read as anything more."""
    return _MARK.sub(lambda mark: texts.get(mark[1], mark[0]), marked)


def with_open_traits(marked: str) -> str:
    """Write a trait as ${age}. All personas then share one wording, which is what is stored."""
    return _MARK.sub(r"${\1}", marked)


def render(
    template: str,
    quantity: Quantity,
    arm: PlannedArm,
    form: Form = _USUAL_FORM,
    texts: Mapping[str, str] | None = None,
) -> Turns:
    """Fill in each turn of a template. A line is left out if all of its placeholders are empty.

    `texts` fill the study's own placeholders. They go in last, so their blank lines are kept.
    """
    own = {CONTEXT: "", **(texts or {})}
    clauses = _clauses(quantity.sign_clarifier)
    if quantity.options:  # though other rows may have a label of that name
        own.pop("options", None)
    values = (
        quantity.description
        | asking.placeholders(form)
        | dict.fromkeys(own, "")
        | marks(name for name, text in own.items() if text)
        | {
            "rules": _TOOL_RULES if arm.has_tools else _MEMORY_RULES,
            "sign_clarifier": _block(
                "On its sign:", clauses[::-1] if arm.is_sign_reversed else clauses
            ),
            "clarification": _clarification(arm, quantity, texts or {}),
            "round": arm.round or "",
        }
    )
    file = (
        (arm.event_prompt or "event_prompt.txt")
        if form.has_chances
        else (arm.prompt or "prompt.txt")
    )
    for placeholder, is_needed in (
        ("clarification", arm.clarification),
        ("sign_clarifier", arm.is_sign_reversed),
    ):
        if is_needed and placeholder not in names_in(template):
            raise StudyError(f"The arm {arm.arm} needs ${placeholder} in {file}.")
    if "round" in names_in(template) and not arm.round:
        raise StudyError(_NO_ROUND)
    turns = tuple(_substitute(turn, values, own) for turn in turns_of(template))
    if turns[1:] and not all(turns):
        raise StudyError(
            f"Turn {turns.index('') + 1} of {file} would be empty for {quantity.id} in the arm "
            f"{arm.arm}, since nothing fills its placeholders. Fill them, or reword the turn."
        )
    return turns


def _substitute(template: str, values: Mapping[str, str], own: Mapping[str, str]) -> str:
    lines = [
        line.substitute(values)
        for line in map(Template, template.splitlines())
        if not line.get_identifiers() or any(map(values.get, line.get_identifiers()))
    ]
    prompt = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    return with_texts(prompt, own)


def fill(text: str, quantity: Quantity, arm: PlannedArm, texts: Mapping[str, str]) -> str:
    """Fill in a system message, or a sentence of a clarification. `texts` are the study's own.

    A line is left out if all of its placeholders are empty. Any other dollar sign stays.
    """
    if "round" in names_in(text) and not arm.round:
        raise StudyError(_NO_ROUND)
    values = quantity.description | {"round": arm.round or ""} | dict(texts)
    lines = []
    for line in text.split("\n"):
        used = [values[name] for name in names_in(line) if name in values]
        if not used:
            lines.append(line)
        elif any(used):
            lines.append(Template(line).safe_substitute(values))
    return "\n".join(lines)


def adapt(imported: str, quantity: Quantity, arm: PlannedArm, texts: Mapping[str, str]) -> str:
    """Make an arm's changes to a prompt in the paper's layout, and no other change."""
    prompt = imported
    if arm.is_sign_reversed:
        prompt, n_found = _IMPORTED_SIGN_CLAUSES.subn(r"\1\3\2", prompt)
        if not n_found:
            raise StudyError(
                f"The arm {arm.arm} reverses a sign clarifier, but an imported prompt has none. "
                "Set uses_template to true for this arm in arms.csv."
            )
    if arm.has_tools:
        prompt = f"{_TOOL_RULES}\n\n" + prompt.split("\n\n", maxsplit=1)[-1]
    if clarification := _clarification(arm, quantity, texts):
        question, heading, task = prompt.partition("\n\nTask:")
        prompt = f"{question}\n\n{clarification}{heading}{task}"
    return prompt


def _clarification(arm: PlannedArm, quantity: Quantity, texts: Mapping[str, str]) -> str:
    filled = [fill(clause, quantity, arm, texts) for clause in _clauses(arm.clarification)]
    return _block("To be exact:", [clause for clause in filled if clause])


def _clauses(text: str | None) -> list[str]:
    return [clause.strip() for clause in re.split(r"\s\|\s|\n", text or "") if clause.strip()]


def _block(heading: str, clauses: list[str]) -> str:
    return "\n- ".join([heading, *clauses]) if clauses else ""
