"""Name what would make a plan's requests other than their author means, before they are bought."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ingest.elicit.plan import Plan, PlannedCell, as_asked, list_ids, plan_cell
from ingest.elicit.selection import current_arms
from ingest.elicit.wording import Wording
from ingest.storage.holdings import Holdings
from warehouse.study import templates
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Arm, Context, FactorLevel, Model, Persona, Quantity
from warehouse.study.texts import decode
from warehouse.terminal import some


def doubts(study: StudyFolder, holdings: Holdings, plan: Plan) -> list[str]:
    twins = some(list(_twins(study, holdings, plan)), 5)
    of_patterns = [*_examples(plan), *_corrected(holdings, plan)]
    return [*_unfilled(study, plan), *twins, *of_patterns, *_garbled(study, plan)]


def _examples(plan: Plan) -> Iterator[str]:
    """Name a prompt whose own text would pass for an answer."""
    asked = {
        (text, cell.form): cell
        for cell in plan.cells
        for text in cell.texts_for(cell.slots[0])
        if text and cell.form.is_text
    }
    found: dict[str, str] = {}  # an example, by question
    for (text, form), cell in asked.items():
        if example := form.example_in(text):
            found.setdefault(cell.quantity.id, " ".join(example.split()))
    if found:
        yield (
            f"The prompt for {list_ids(found)} has text that matches the reply pattern, such as "
            f'"{next(iter(found.values()))}". A reply that only repeats it would count as an '
            "answer, and the number may anchor others. Write a word in place of the number."
        )


def _corrected(holdings: Holdings, plan: Plan) -> Iterator[str]:
    """Say what follows from a pattern that was edited after replies came."""
    cells = (holdings.cell(*cell.key) for cell in plan.cells)
    if n_lost := sum(held.n_reread for held in cells):
        yield (
            f"The way of reading replies has changed, and no longer reads {n_lost:,} of those that "
            "were usable. Their slots would be bought again. If you did not mean that, undo the "
            "edit to reply_pattern, reply_match or decimal_mark."
        )
    for shown, reading in dict.fromkeys((c.shown_pattern, c.form.pattern) for c in plan.cells):
        if shown and shown != reading:
            yield (
                f"Questions that have replies keep their prompt, which asks for {shown!r}. All "
                f"replies are read by {reading!r}. To ask for that too, set it in a new arm."
            )


def _unfilled(study: StudyFolder, plan: Plan) -> Iterator[str]:
    """Name what looks like a placeholder and is none. It may be money, so it is sent as typed."""
    texts = {cell.arm.clarification for cell in plan.cells}
    texts |= {cell.model.system_message for cell in plan.cells}
    names = {name for text in texts for name in templates.names_in(text)}
    own = {*templates.own_placeholders(study), *templates.trait_names(study)}
    unknown = sorted(names - {*templates.OF_A_QUESTION, *own})
    if unknown:
        yield (
            f"${', $'.join(unknown)} in a clarification or a system message is sent as typed. To "
            "fill it in, give quantities.csv, context.csv or personas.csv a column of your own by "
            "that name."
        )
    if any(templates.turns_of(text)[1:] for text in texts if text):
        yield (
            "--- turn --- in a clarification or a system message is sent as typed. To add a turn, "
            "put that line in a prompt file."
        )


def _twins(study: StudyFolder, holdings: Holdings, plan: Plan) -> Iterator[str]:
    """Name the arms that make the same request, counting those that have their answers."""
    senders: dict[object, list[PlannedCell]] = defaultdict(list)
    for cell in [*_answered_beside(study, holdings, plan), *plan.cells]:
        settings = replace(cell.protocol, system_message=cell.system_message)
        request = (cell.prompt, settings, cell.model.max_tokens)
        senders[cell.model.id, cell.quantity.id, request].append(cell)
    twins: dict[tuple[str, ...], list[PlannedCell]] = defaultdict(list)
    for cells in senders.values():
        if len(cells) > 1 and any(cell.slots for cell in cells):
            twins[tuple(cell.arm.arm for cell in cells)].append(cells[0])
    for arms, cells in twins.items():
        yield (
            f"The arms {' and '.join(some(arms, 4))} make the same request, for "
            f"{list_ids(c.model.id for c in cells)} on {list_ids(c.quantity.id for c in cells)}. "
            "Comparing them there tests nothing. Check their rows, and any cells that fill them."
        )


def _answered_beside(study: StudyFolder, holdings: Holdings, plan: Plan) -> Iterator[PlannedCell]:
    """Yield the cells of the open round that are answered, and planned only in other arms."""
    planned = {cell.key for cell in plan.cells}
    pairs = {key[1:] for key in planned}
    arms = {arm.arm: arm for arm in current_arms(study).values()}
    wordings: dict[tuple[str, str, bool], Wording] = {}
    for key, held in list(holdings.tried_cells()):
        if held.protocols and key[0] in arms and key[1:] in pairs and key not in planned:
            arm, model, quantity = arms[key[0]], study.models[key[1]], study.quantities[key[2]]
            model = as_asked(model, arm)
            kind = (arm.arm, quantity.kind, model.is_text)
            if kind not in wordings:
                wordings[kind] = Wording(study, holdings, arm, *kind[1:])
            yield plan_cell(study, wordings[kind], model, quantity, held, slots=())


def _garbled(study: StudyFolder, plan: Plan) -> Iterator[str]:
    """Show a word of each file that is not Unicode. Only its author can tell if it is right."""
    texts = {text for cell in plan.cells for text in (cell.prompt, cell.system_message) if text}
    traits = {name for cell in plan.cells for name in cell.traits}
    texts |= {row.labels[name] or "" for row in study.personas.values() for name in traits}
    sent = "\n".join(text for text in texts if not text.isascii())
    if not sent:
        return
    for path in _sources(study, plan):
        text, encoding = decode(path.read_bytes())
        if encoding.lower().startswith("utf"):
            continue
        words = dict.fromkeys(re.findall(r"(?:\w|[^\x00-\x7f\s])+", text))
        # A word that has letters says more than a sign alone, which many encodings share.
        found = sorted((w for w in words if not w.isascii()), key=lambda word: len(word) < 3)
        word = next((word for word in found if word in sent), None)
        if word:
            form = '"CSV UTF-8"' if path.suffix == ".csv" else "UTF-8"
            yield (
                f'{path} is not saved as Unicode, and the models would be sent "{word[:40]}". If '
                f"you wrote something else, save the file again as {form} before you go on."
            )


def _sources(study: StudyFolder, plan: Plan) -> list[Path]:
    """Return the files whose text may reach a request."""
    paths = [study.path_of(kind) for kind in (Quantity, Context, FactorLevel, Arm, Model, Persona)]
    paths += [study.prompt_template, study.event_template]
    names = {name for cell in plan.cells for name in (cell.arm.prompt, cell.arm.event_prompt)}
    paths += [study.prompt_file(name) for name in sorted(filter(None, names))]
    return [path for path in dict.fromkeys(paths) if path.exists()]
