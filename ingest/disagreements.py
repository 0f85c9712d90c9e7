"""Find the ids that stand for one thing in this study, and for another in a colleague's copy.

Both the rows of the files and the stored requests are compared, since either may have been edited
to agree while the other still differs.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ingest.elicit.plan import protocol_of
from ingest.matching import Conditions, our_level
from ingest.storage.holdings import HeldCell, Holdings
from udfs.levels import in_words
from udfs.options import option_key
from warehouse.options import MAIN_ARM
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND
from warehouse.study.registries import CHOICE, Arm, Model, Persona, Quantity, Round
from warehouse.study.templates import settings_of

Row = Mapping[str, Any]
_OF_RESPONDENTS = {"litellm_model", "group", "training_cutoff", "is_benchmark"}
_OF_READING = {"reply_pattern", "reply_match", "decimal_mark"}
_OF_ARMS = {"has_tools", "is_sign_reversed"}


def disagreements(
    study: StudyFolder, other: StudyFolder, conditions: Conditions, ours: Holdings, theirs: Holdings
) -> Iterator[str]:
    """Yield a sentence for each. Both holdings are under this study's ids."""
    if study.settings.is_synthetic != other.settings.is_synthetic:
        yield "One of the two holds synthetic data, and the other does not."
    if theirs.has_text:
        here, there = (each.settings.model_dump(include=_OF_READING) for each in (study, other))
        fix = "Replies in text are read by this study's study.toml, so make them the same."
        yield from _differences("the study", here, there, fix)
    yield from _of_questions(study, other, theirs)
    yield from _of_respondents(study, other, theirs)
    yield from _of_personas(study, other, ours, theirs)
    yield from _of_variations(study, other)
    yield from _of_contexts(study, other, conditions, ours, theirs)
    yield from _of_requests(study, ours, theirs)


def _differences(what: str, ours: Row, theirs: Row, fix: str) -> Iterator[str]:
    for column in sorted({*ours, *theirs}):
        here, there = ours.get(column), theirs.get(column)
        if here != there and column in ("prompt", "event_prompt"):
            yield f"The {column} of {what} has another text there. {fix}"
        elif here != there:
            yield f"The {column} of {what} is {_shown(here)} here and {_shown(there)} there. {fix}"


def _shown(value: object) -> str:
    if value is None:
        return "not set"
    return repr(value[:60]) if isinstance(value, str) else str(value)


def _given_in_both(ours: Row, theirs: Row, blanks: Iterable[str] = ()) -> tuple[Row, Row]:
    """Keep the cells that both rows fill, since an empty one contradicts nothing."""
    empty = (None, "", *blanks)
    columns = [name for name in ours if ours[name] not in empty and theirs[name] not in empty]
    return {name: ours[name] for name in columns}, {name: theirs[name] for name in columns}


def _of_questions(study: StudyFolder, other: StudyFolder, theirs: Holdings) -> Iterator[str]:
    answered = {quantity_id for (*_, quantity_id), _ in theirs.tried_cells()}
    fix = "Make them the same, or rename one quantity."
    for name, their_id in other.ids[Quantity].items():
        if key := study.ids[Quantity].get(name):
            pair = (study.quantities[key], other.quantities[their_id])
            here, there = (
                {"true_value": _folded(row.truth), "resolved_on": row.resolved_on} for row in pair
            )
            yield from _differences(key, *_given_in_both(here, there), fix)
            if key in answered:
                here, there = (_kind_of(row) | row.description for row in pair)
                # --register repeats the id as the name
                yield from _differences(key, *_given_in_both(here, there, (key, name)), fix)


def _folded(truth: float | str | None) -> float | str | None:
    return option_key(truth) if isinstance(truth, str) else truth


def _kind_of(quantity: Quantity) -> dict[str, Any]:
    """The order of a choice's options makes no difference."""
    keys = [option_key(name) for name in quantity.option_names]
    listed = ";".join(sorted(keys) if quantity.kind == CHOICE else keys)
    return {"kind": quantity.kind, "options": listed}


def _of_respondents(study: StudyFolder, other: StudyFolder, theirs: Holdings) -> Iterator[str]:
    answered = {model_id for (_, model_id, _), _ in theirs.tried_cells()}
    fix = "Make them the same if they are one respondent, or else give one of them another id."
    for name, their_id in other.ids[Model].items():
        if (key := study.ids[Model].get(name)) in answered:
            pair = (study.models[key], other.models[their_id])
            here, there = (row.model_dump(include=_OF_RESPONDENTS) for row in pair)
            yield from _differences(key, *_given_in_both(here, there), fix)


def _of_personas(
    study: StudyFolder, other: StudyFolder, ours: Holdings, theirs: Holdings
) -> Iterator[str]:
    answered = {name for _, cell in theirs.tried_cells() for name in cell.personas}
    fix = "Make them the same if they are one persona, or else give one of them another id."
    for name, their_id in other.ids[Persona].items():
        if (key := study.ids[Persona].get(name)) in answered:
            here, there = study.personas[key].labels, other.personas[their_id].labels
            shared = {trait: text for trait, text in here.items() if trait in there}
            yield from _differences(key, *_given_in_both(shared, there), fix)
    for key in sorted(theirs.traits.keys() & ours.traits.keys()):
        sent = _given_in_both(dict(ours.traits[key]), defaultdict(str, theirs.traits[key]))
        yield from _differences(key, *sent, fix)
    for (arm, model_id, quantity_id), cell in theirs.tried_cells():
        if len(cell.as_personas | ours.cell(arm, model_id, quantity_id).as_personas) > 1:
            yield (
                f"In the arm {arm}, {model_id} answered as personas in one copy and not in the "
                "other. Rename the model in one copy, or retract one copy's answers."
            )


def _of_variations(study: StudyFolder, other: StudyFolder) -> Iterator[str]:
    """Compare the levels and the written arms in which the other copy has answers."""
    fix = "Make them the same if they are one way of asking, or else rename one of them."
    used = [other.design.present(json.loads(text)) for text in other.history.conditions]
    for factor, rows in other.factors.items():
        own = {row.level: row for row in study.factors.get(factor, ())}
        for row in rows:
            name = our_level(study, factor, row)
            if name in own and any(condition.get(factor) == row.level for condition in used):
                here, there = settings_of(study, own[name]), settings_of(other, row)
                yield from _differences(f"{factor}={name}", here, there, fix)
    written = {name: arm for arm in study.read(Arm) for name in (*arm.former_ids, arm.arm)}
    for arm in other.read(Arm):
        ours = next(filter(None, map(written.get, (arm.arm, *arm.former_ids))), None)
        if ours and arm.arm != MAIN_ARM and any(condition[ARM] == arm.arm for condition in used):
            here = settings_of(study, ours) | ours.model_dump(include=_OF_ARMS)
            there = settings_of(other, arm) | arm.model_dump(include=_OF_ARMS)
            yield from _differences(f"the arm {ours.arm}", here, there, fix)


def _of_contexts(
    study: StudyFolder, other: StudyFolder, conditions: Conditions, ours: Holdings, theirs: Holdings
) -> Iterator[str]:
    """Compare the context of answered rounds. A copy with neither text nor answers has no say."""
    answered_here = _answered_rounds(study, study.history.conditions, ours)
    answered_there = _answered_rounds(study, conditions.values(), theirs)
    their_rounds = {our_level(study, ROUND, row): row.round for row in other.entries(Round)}
    their_ids = {study.ids[Quantity].get(name): key for name, key in other.ids[Quantity].items()}
    for place in sorted(answered_here | answered_there, key=str):
        key, name = place
        is_known_there = name in their_rounds or not study.rounds or place in answered_there
        if key in their_ids and is_known_there:
            here = study.contexts.of(key, name)
            there = other.contexts.of(their_ids[key], their_rounds.get(name))
            if (here or place in answered_here) and (there or place in answered_there):
                what = f"{key} in the round {name}" if name else key
                fix = "Make context.csv the same, or give one of the texts a round of its own."
                yield from _differences(what, here, there, fix)


def _answered_rounds(
    study: StudyFolder, conditions: Iterable[str], holdings: Holdings
) -> set[tuple[str, str | None]]:
    """Return each quantity with each round in which it has usable answers."""
    design = study.design
    rounds = {design.arm_of(c): design.present(json.loads(c)).get(ROUND) for c in conditions}
    return {(key, rounds[arm]) for (arm, _, key), cell in holdings.tried_cells() if cell.usable}


def _of_requests(study: StudyFolder, ours: Holdings, theirs: Holdings) -> Iterator[str]:
    """Compare their requests with ours in the same cell, or else in the same arm, or our files."""
    asked: dict[tuple[str, str], HeldCell] = defaultdict(HeldCell)
    for (arm, model_id, _), cell in ours.tried_cells():
        asked[arm, model_id].protocols |= cell.protocols
        asked[arm, model_id].clarifications |= cell.clarifications
        asked[arm, model_id].template_hashes |= cell.template_hashes
    for (arm, model_id, quantity_id), there in theirs.tried_cells():
        here, in_arm = ours.cell(arm, model_id, quantity_id), asked[arm, model_id]
        planned, model = study.arms.get(arm), study.models.get(model_id)
        protocols = here.protocols or in_arm.protocols
        if not protocols and planned and model and model.litellm_model:
            protocols = {protocol_of(model, planned)}
        changes = [
            f"{name} is {values[0]} here and {values[1]} there"
            for own in protocols - there.protocols or protocols
            for added in there.protocols - protocols
            for name, values in own.differences(added).items()
        ]
        is_filled_apart = here.system_messages and there.system_messages - here.system_messages
        if is_filled_apart and not changes:
            changes.append(f"the system message for {quantity_id} differs")
        for levels in there.levels | there.imported_levels:
            for own in here.clashing(levels, is_imported=levels not in there.levels):
                changes.append(f"the answer is {in_words(own)} here and {in_words(levels)} there")
        if planned and quantity_id in study.quantities:
            changes += _other_words(planned, study.quantities[quantity_id], in_arm, there)
        # Imported prompts may differ by model. Elicited ones are the same for all.
        prompts = {here.prompt_hash} - {None}
        if not prompts and not there.has_imported_prompt:
            prompts = set(ours.wordings(arm, quantity_id, there.is_asked_in_text))
        if prompts and there.prompt_hash and there.prompt_hash not in prompts:
            changes.append(f"the prompt for {quantity_id} differs")
        if changes:
            yield (
                f"For {model_id} in the arm {arm}, {'; '.join(sorted(set(changes)))}. One name "
                "may not stand for two ways of asking. Rename the model or the level in one copy, "
                "or retract one copy's answers and give its files the other's settings."
            )


def _other_words(
    arm: PlannedArm, quantity: Quantity, here: HeldCell, there: HeldCell
) -> Iterator[str]:
    """Compare what the arm itself puts in a prompt."""
    clarifications = {_sentences(text) for text in here.clarifications or [arm.clarification or ""]}
    if any(_sentences(text) not in clarifications for text in there.clarifications):
        yield "the clarification differs"
    own = arm.event_template_hash if quantity.has_chances else arm.template_hash
    if own and there.template_hashes - here.template_hashes - {own}:
        yield "the prompt file differs"


def _sentences(clarification: str) -> frozenset[str]:
    """Split a clarification, whose order follows the factors' names and so may differ by copy."""
    return frozenset(clarification.splitlines())
