"""Find and check the template from which an arm's prompts are made."""

import re
from collections.abc import Collection
from pathlib import Path
from string import Template
from typing import Any

from warehouse.errors import StudyError
from warehouse.study import forms
from warehouse.study.contexts import CONTEXT
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import EVENT, NUMBER, Arm, Persona, Quantity
from warehouse.study.registries.variations import Variation
from warehouse.study.texts import read_text

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.txt")
# These, and the study's own, are also filled in a clarification and in a system message.
OF_A_QUESTION = ("name", "definition", "interpretation", "population", "unit", "round")
PLACEHOLDERS = (
    *OF_A_QUESTION,
    *("rules", "sign_clarifier", "clarification", "quantiles", "keys", "point"),
)
_UNLESS_OWN = ("reply_format", "confidence", "options")  # a study's own column may be so named
# Editors turn hyphens into dashes, and people number their turns.
_DASH = r"[-\u2010-\u2015\u2212]"
_TURN = re.compile(rf"(?i)\s*({_DASH}\s*)+turn[\s\d]*({_DASH}\s*)+")
_NEARLY_A_TURN = re.compile(
    rf"(?i)\s*({_DASH}|=){{2,}}\s*((new|next) )?turns?[\W\d]*"
    rf"|.*{_DASH}{{3}}\s*turn[\s\d]*{_DASH}{{3}}.*"
)


def template_of(study: StudyFolder, arm: Arm, kind: str = NUMBER) -> str:
    """Return the arm's own template for a kind of question, or the study's, or ours.

    A user's template for events serves options too.
    """
    is_event = kind != NUMBER
    own, usual = (
        (arm.event_prompt, study.event_template)
        if is_event
        else (arm.prompt, study.prompt_template)
    )
    path = study.prompt_file(own) if own else usual
    if not path.exists():
        has_options = is_event and (kind != EVENT or forms.setting(study, arm, "answer") == "point")
        path = DEFAULT_TEMPLATE.with_name("options_prompt.txt" if has_options else usual.name)
    columns = own_placeholders(study)
    text = read_template(path, columns, trait_names(study))
    of_numbers = {"quantiles", "point", "confidence"} - {*columns}
    if is_event and (names := of_numbers & set(names_in(text))):
        raise StudyError(f"{path} is for events, which have no ${min(names)}. Delete it.")
    return text


def settings_of(study: StudyFolder, row: Variation) -> dict[str, Any]:
    """Return what a level or an arm sets, with the hash of its text in place of a prompt file."""
    return {
        name: study.hash_template(value) if name in ("prompt", "event_prompt") else value
        for name, value in row.changes.items()
    }


def own_placeholders(study: StudyFolder) -> list[str]:
    """Return the columns of context.csv, and the user's own columns of quantities.csv."""
    names = dict.fromkeys([*study.contexts.columns, *study.label_names])
    return [name for name in names if name not in PLACEHOLDERS and is_placeholder(name)]


def trait_names(study: StudyFolder) -> list[str]:
    """Return the user's own columns of personas.csv, which every row has."""
    first = next(iter(study.personas.values()), None)
    return [name for name in first.labels if is_placeholder(name)] if first else []


def traits_in(study: StudyFolder, text: str) -> list[str]:
    """Return the traits that a text uses. One that might also mean something else is refused."""
    traits = trait_names(study)
    used = [name for name in names_in(text) if name in traits]
    if clashes := set(used) & {*PLACEHOLDERS, *_UNLESS_OWN, *own_placeholders(study)}:
        name = min(clashes)
        raise StudyError(
            f"{study.path_of(Persona)}: the column {name} clashes with ${name}, which a prompt "
            f"fills from the question or its arm. Rename the column, as to persona_{name}."
        )
    return used


def is_placeholder(name: str) -> bool:
    return names_in(f"${name}") == [name]


def names_in(text: str | None) -> list[str]:
    """Return the names that follow a dollar sign in a text."""
    return Template(text).get_identifiers() if text else []


def own_texts(
    study: StudyFolder, template: str, quantity: Quantity, round_name: str | None
) -> dict[str, str]:
    """Return the text for each of the study's own placeholders that a template has."""
    labels = {name: text for name, text in quantity.labels.items() if name != CONTEXT}
    texts = labels | study.contexts.of(quantity.id, round_name)
    own = own_placeholders(study)
    return {name: texts.get(name) or "" for name in names_in(template) if name in own}


def turns_of(template: str) -> list[str]:
    """Split a template at its lines `--- turn ---`. Text that fills it later can make no turn.

    >>> turns_of("More than 9?\\n--- Turn 2 ---\\nHow many?")
    ['More than 9?', 'How many?']
    """
    turns: list[list[str]] = [[]]
    for line in template.splitlines():
        if _TURN.fullmatch(line):
            turns.append([])
        else:
            turns[-1].append(line)
    return ["\n".join(lines) for lines in turns]


def _check_turns(path: Path, text: str) -> None:
    """Refuse an empty turn, and a line that looks meant to start one but would be sent as text."""
    is_empty, last_break = True, 0
    for number, line in enumerate(text.splitlines(), start=1):
        if _TURN.fullmatch(line):
            last_break = number
            if is_empty:
                break
            is_empty = True
        elif _NEARLY_A_TURN.fullmatch(line):
            raise StudyError(
                f"{path}, line {number}: to start a new turn, write --- turn --- on a line of its "
                "own. If you meant no turn, reword the line."
            )
        elif line.strip():
            is_empty = False
    if is_empty and last_break:
        raise StudyError(
            f"{path}, line {last_break}: a turn is empty. The line --- turn --- goes between two "
            "turns, and not before the first or after the last."
        )


def read_template(
    path: Path, own: Collection[str] = (CONTEXT,), traits: Collection[str] = ()
) -> str:
    """Read a template, refusing placeholders that nothing would fill."""
    text, known = read_text(path), [*PLACEHOLDERS, *_UNLESS_OWN, *own, *traits]
    _check_turns(path, text)
    for number, line in enumerate(text.splitlines(), start=1):
        unknown = set(names_in(line)) - set(known)
        if secret := unknown & set(Quantity.columns()):
            name = min(secret)
            raise StudyError(f"{path}, line {number}: {name} is never sent to a model. Delete it.")
        if unknown or not Template(line).is_valid():
            raise StudyError(
                f"{path}, line {number}: unknown placeholder. Use only "
                f"${', $'.join(known)}, and write a dollar sign as $$."
            )
    if not {"name", "definition", *own} & set(names_in(text)):
        raise StudyError(f"{path} never says which quantity is meant. Add $name and $definition.")
    return text
