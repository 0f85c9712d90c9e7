"""Say where context.csv would not reach the prompts as its author probably means it to."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ingest.elicit.selection import current_arms
from warehouse.errors import StudyError
from warehouse.study import templates
from warehouse.study.contexts import CONTEXT
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Context
from warehouse.terminal import some

Sent = Mapping[str, Mapping[str, str]]  # by quantity: the text of each own placeholder


def check_round(study: StudyFolder) -> None:
    """Refuse to ask a round without its text, as when a spreadsheet made 2027-01 into Jan-27."""
    contexts, last = study.contexts, study.open_round
    if contexts.unknown_rounds and last not in contexts.rounds:
        unknown = ", ".join(some(list(contexts.unknown_rounds), 5))
        fix = (
            f"none for the round {last}. Spell the round in the same way (a spreadsheet may have "
            "made it a date), or give it a row, which may be empty"
            if last
            else "the study has no rounds. Open one with --round NAME"
        )
        raise StudyError(f"{study.path_of(Context)} has rows for {unknown}, but {fix}.")


def describe_gaps(study: StudyFolder, sent: Sent) -> Iterator[str]:
    """Name the questions that lack text which others have, and the text that nothing sends."""
    last = study.open_round
    place = f" in the round {last}" if last else ""
    lacking = defaultdict(list)
    for key, texts in sent.items():
        for name in (name for name, text in texts.items() if not text):
            lacking[name].append(key)
    given = {
        name
        for key in study.quantities
        for each in (*study.contexts.rounds, None)
        for name in study.contexts.of(key, each)
    }
    for name, keys in lacking.items():
        if name in given or name != CONTEXT:
            yield f"No {name}{place} for: {', '.join(some(keys))}."
    arms = {(arm.prompt, arm.event_prompt): arm for arm in current_arms(study).values()}
    kinds = {quantity.kind for quantity in study.quantities.values()}
    used = {
        name
        for arm, kind in itertools.product(arms.values(), kinds)
        for name in templates.names_in(templates.template_of(study, arm, kind))
    }
    for arm in current_arms(study).values():
        used.update(templates.names_in(arm.clarification), templates.names_in(arm.system_message))
    for model in study.models.values():
        used.update(templates.names_in(model.system_message))
    for name in sorted(given - (used - set(templates.PLACEHOLDERS))):
        fix = (
            f"Put ${name} in a prompt" if name in templates.own_placeholders(study) else "Rename it"
        )
        yield f"The column {name} of context.csv is in no prompt. {fix} to send it."
    bare = [key for key, texts in sent.items() if not texts and study.contexts.of(key, last)]
    if bare and given <= used:
        yield f"These prompts have no place for the context of: {', '.join(some(bare))}."
    if any(study.quantities[key].labels.get(CONTEXT) for key in sent):
        yield "The column context of quantities.csv is not sent. To send it, use context.csv."
