"""Work out which slots to ask for, with which prompt, and which may not be asked for."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ingest.elicit import prompts
from ingest.elicit.context_notes import check_round, describe_gaps
from ingest.elicit.selection import Selection, can_forecast, earlier_rounds, select
from ingest.elicit.survey import Survey, Traits
from ingest.elicit.wording import Wording
from ingest.storage.holdings import HeldCell, Holdings, Slot
from ingest.storage.loader import Place, text_hash
from udfs.levels import in_words
from udfs.protocols import Protocol
from udfs.replies import Form
from warehouse.study.contents import template_hash
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.history import to_text
from warehouse.study.registries import Arm, Model, Persona, Quantity
from warehouse.terminal import counted, some


@dataclass(frozen=True)
class PlannedCell:
    """A cell with slots to fill. The model carries the settings that the arm replaces.

    Its turns and its system message are filled in, apart from the traits of personas.
    """

    arm: PlannedArm
    model: Model
    quantity: Quantity
    turns: prompts.Turns
    template_hash: str
    form: Form
    slots: tuple[Slot, ...]
    context: Mapping[str, str] = field(default_factory=dict)  # what fills the study's placeholders
    n_replies: Mapping[Slot, int] = field(default_factory=dict)  # all of them unusable
    marked_system_message: str | None = None  # the model has it as it was typed
    shown_pattern: str | None = None  # in the prompt. The form has the one that reads the reply.
    begun: Mapping[Slot, tuple[str, ...]] = field(default_factory=dict)  # stored replies
    personas: Mapping[str, Persona] = field(default_factory=dict)  # all of the study's

    @property
    def key(self) -> tuple[str, str, str]:
        return self.arm.arm, self.model.id, self.quantity.id

    @cached_property
    def prompt(self) -> str:
        return prompts.joined(self.turns)

    @property
    def system_message(self) -> str | None:
        return self.marked_system_message and prompts.with_open_traits(self.marked_system_message)

    @property
    def has_turns(self) -> bool:
        return len(self.turns) > 1

    @cached_property
    def traits(self) -> Traits:
        """The traits that a request uses."""
        marked = prompts.marked_in("".join([self.marked_system_message or "", *self.turns]))
        return tuple(dict.fromkeys(marked)) if self.personas else ()

    def traits_of(self, slot: Slot) -> dict[str, str]:
        labels = self.personas[slot].labels if isinstance(slot, str) else {}
        return {name: labels.get(name) or "" for name in self.traits}

    def texts_for(self, slot: Slot) -> list[str]:
        """Return what a slot is sent: the system message, which may be empty, and each turn."""
        traits = self.traits_of(slot)
        marked = [self.marked_system_message or "", *self.turns]
        return [prompts.with_texts(text, traits) for text in marked]

    @cached_property
    def longest_texts(self) -> list[str]:
        slots = self.slots if self.traits else self.slots[:1]
        longest = max(slots, key=lambda slot: len("".join(self.traits_of(slot).values()).encode()))
        return self.texts_for(longest)

    @property
    def has_own_limit(self) -> bool:
        """Whether the user set max_tokens, for the model or for the arm."""
        return "max_tokens" in self.model.model_fields_set

    @property
    def route_key(self) -> tuple[str, str, Form]:
        return self.arm.arm, self.model.model_id, self.form.in_json

    @property
    def place(self) -> Place:
        return Place(self.arm.arm, to_text(self.arm.condition))

    @property
    def protocol(self) -> Protocol:
        return protocol_of(self.model, self.arm)


@dataclass
class Plan:
    """`refusals` gives the reasons for which selected cells are not asked, each with its cells."""

    cells: list[PlannedCell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refusals: dict[str, list[PlannedCell]] = field(default_factory=dict)

    @property
    def n_slots(self) -> int:
        return sum(len(cell.slots) for cell in self.cells)

    def refuse(self, reason: str, cell: PlannedCell) -> None:
        self.refusals.setdefault(reason, []).append(cell)

    def describe_refusals(self) -> list[str]:
        return [
            f"Not asked: {list_ids(cell.model.id for cell in cells)} on "
            f"{list_ids(cell.quantity.id for cell in cells)}. {reason}"
            for reason, cells in self.refusals.items()
        ]


def list_ids(names: Iterable[str]) -> str:
    return ", ".join(some(list(dict.fromkeys(names)), 5))


def make_plan(study: StudyFolder, holdings: Holdings, selection: Selection) -> Plan:
    """List the selected slots that lack a usable answer."""
    check_round(study)
    plan, survey = Plan(), Survey(study, holdings)
    skipped: list[tuple[str, str]] = []  # models, each with a question whose truth it may know
    uncallable: dict[str, None] = {}
    n_left = 0
    for arm, models, quantities in select(study, holdings, selection):
        uncallable |= {model.model_id: None for model in models if not model.litellm_model}
        asked = [as_asked(model, arm) for model in models if model.litellm_model]
        kinds = itertools.product({q.kind for q in quantities}, {m.is_text for m in asked})
        wordings = {kind: Wording(study, holdings, arm, *kind) for kind in kinds}
        for quantity, model in itertools.product(quantities, asked):
            held = holdings.cell(arm.arm, model.model_id, quantity.quantity_id)
            lacking = survey.lacking(held, model, selection.runs)
            slots = tuple(n for n in lacking if selection.redraw or n not in held.imported)
            n_left += len(lacking) - len(slots)
            if not slots:
                continue
            if not can_forecast(model, quantity, arm) and quantity.id not in selection.quantities:
                skipped.append((model.id, quantity.id))
                continue
            wording = wordings[quantity.kind, model.is_text]
            cell = plan_cell(study, wording, model, quantity, held, slots)
            if reason := (
                survey.objection(held, cell.traits)
                or wording.objection(quantity, cell.prompt, cell.system_message)
                or _changed(study, holdings, cell)
            ):
                plan.refuse(reason, cell)
            else:
                _add_complete(plan, survey, cell)
    if study.personas and plan.cells:
        plan.notes.append(survey.describe(selection.runs))
    if uncallable:
        plan.notes.append(f"Not asked, having no litellm_model: {list_ids(uncallable)}.")
    if n_left:
        plan.notes.append(f"{n_left:,} imported slots have no usable answer; --redraw asks again.")
    plan.notes += _describe_resolved(plan, skipped)
    has_events = any(cell.quantity.has_chances and not cell.arm.event_prompt for cell in plan.cells)
    if has_events and study.prompt_template.exists() and not study.event_template.exists():
        plan.notes.append("prompt.txt is for numbers. To word events too, write event_prompt.txt.")
    sent: dict[str, dict[str, str]] = {}
    for cell in plan.cells:
        sent.setdefault(cell.quantity.id, {}).update(cell.context)
    plan.notes += describe_gaps(study, sent)
    return plan


def _add_complete(plan: Plan, survey: Survey, cell: PlannedCell) -> None:
    """Plan a cell, but for the personas that lack a trait which it uses."""
    incomplete = set(survey.incomplete(cell.traits))
    slots = tuple(slot for slot in cell.slots if slot not in incomplete)
    if len(slots) < len(cell.slots):
        plan.refuse(survey.describe_incomplete(cell.traits), cell)
    if slots:
        plan.cells.append(replace(cell, slots=slots))


def plan_cell(
    study: StudyFolder,
    wording: Wording,
    model: Model,
    quantity: Quantity,
    held: HeldCell,
    slots: tuple[Slot, ...],
) -> PlannedCell:
    return PlannedCell(
        wording.arm,
        model,
        quantity,
        wording.turns_for(quantity, model.model_id),
        template_hash(wording.template),
        wording.form_for(quantity, wording.arm),
        slots,
        wording.context_for(quantity, model),
        held.n_replies,
        wording.system_message_for(quantity, model),
        wording.pattern_for(quantity, wording.arm),
        personas=study.personas,
    )


def _describe_resolved(plan: Plan, skipped: list[tuple[str, str]]) -> Iterator[str]:
    if skipped:
        models, questions = (dict.fromkeys(ids) for ids in zip(*skipped, strict=True))
        yield (
            f"Skipped {counted(len(questions), 'resolved question')}: {list_ids(questions)}. The "
            f"truth may be known to {list_ids(models)}. A model is asked if its training_cutoff in "
            "models.csv is earlier than resolved_on, and it cannot search. To ask the others all "
            "the same, give the question's id with --quantity."
        )
    late = [cell for cell in plan.cells if not can_forecast(cell.model, cell.quantity, cell.arm)]
    if late:
        yield (
            f"Past their resolved_on, and so not scored: {list_ids(c.quantity.id for c in late)}, "
            f"as answered by {list_ids(c.model.id for c in late)}."
        )


def as_asked(model: Model, arm: Arm) -> Model:
    """Return the model with the settings that the arm replaces."""
    return model.model_copy(update={k: v for k, v in arm.changes.items() if k in Model.columns()})


def protocol_of(model: Model, arm: Arm) -> Protocol:
    settings = as_asked(model, arm).model_dump(include=set(Protocol.__annotations__))
    return Protocol(**settings, has_tools=arm.has_tools)


def _changed(study: StudyFolder, holdings: Holdings, cell: PlannedCell) -> str | None:
    """Compare with the cell's own answers, or else with those of the last round that has some."""
    for arm in [cell.arm, *earlier_rounds(study, cell.arm)]:
        held = holdings.cell(arm.arm, cell.model.model_id, cell.quantity.quantity_id)
        if held.protocols:
            break
    changes = [
        f"{name} was {before}, and is now {after}"
        for protocol in held.protocols
        for name, (before, after) in protocol.differences(cell.protocol).items()
    ]
    # Each round fills it in anew, so only the cell's own answers count.
    if arm is cell.arm and not changes and held.system_messages - {cell.system_message}:
        changes.append("the placeholders of the system message stood for other text")
    # More tokens only let more answers finish. Fewer would cut off the longer ones.
    limit = min(held.token_limits, default=0)
    if cell.has_own_limit and cell.model.max_tokens < limit:
        changes.append(f"max_tokens was {limit}, and is now lower")
    own = holdings.cell(*cell.key)
    if own.needs_template and own.prompt_hash != text_hash(cell.prompt):
        changes.append("the prompt was another")
    asked = cell.form.levels
    for levels in held.clashing(asked) | own.clashing(asked):
        changes.append(f"the answer was {in_words(levels)}, and is now {in_words(asked)}")
    if not changes:
        return None
    return (
        f"The settings have changed since the earlier answers in the arm {arm.arm}: "
        f"{'; '.join(sorted(set(changes)))}. A cell may not mix settings, nor a round differ from "
        "the one before. Undo the edit, or put the new settings in a new row of models.csv or "
        "arms.csv, or withdraw the earlier answers with `beliefs import --retract`."
    )
