"""What a study holds already, read from its raw tables, under the ids that it now uses.

Planning must not wait for a build, so this reads no mart.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ingest.storage.opening import open_current
from ingest.storage.records import levels_of
from ingest.storage.store import Connection, stream
from ingest.storage.usage import Usage
from udfs.levels import FEWEST_LEVELS
from udfs.protocols import Protocol, Request, read_request
from warehouse.study import forms
from warehouse.study.contexts import CONTEXT
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ROUND, History, read_history
from warehouse.study.registries import EVENT, Arm, Persona

Present = Callable[[str, str, str], tuple[str, str, str]]  # respells a stored cell's key
Slot = int | str  # a run index, or in a survey the id of a persona
# Among what a prompt was made with. No column can be called so.
PATTERN, OPTIONS = "the pattern", "the options"
_ACTIVE = "inner join raw.active_imports using (import_id)"
_SLOT = "condition, model_id, quantity_id, run_index, persona_id"
_ANSWERS = f"""
    select {_SLOT}, record, prompt_hash, is_answered, kind, origin = 'elicit', levels_ppm
    from raw.responses {_ACTIVE}
"""
_FAILURES = f"select {_SLOT} from raw.failed_attempts {_ACTIVE} where run_index is not null"


@dataclass
class HeldCell:
    """A cell's slots, and how its usable answers were asked for."""

    usable: set[Slot] = field(default_factory=set)
    tried: set[Slot] = field(default_factory=set)
    imported: set[Slot] = field(default_factory=set)
    n_replies: Counter[Slot] = field(default_factory=Counter)
    n_displaced: int = 0  # usable answers to a slot that another copy of the study had filled
    n_surplus: int = 0  # the same for a persona, whose first answer alone counts
    n_reread: int = 0  # replies that were usable when they came, and are not by today's pattern
    prompt_hash: str | None = None
    is_asked_in_text: bool = False
    needs_template: bool = False  # its prompt has turns or traits, and cannot be sent as stored
    as_personas: set[bool] = field(default_factory=set)  # whether each answer was given as one
    protocols: set[Protocol] = field(default_factory=set)
    levels: set[tuple[int, ...]] = field(default_factory=set)  # of the elicited answers
    imported_levels: set[tuple[int, ...]] = field(default_factory=set)
    token_limits: set[int] = field(default_factory=set)
    system_messages: set[str | None] = field(default_factory=set)  # as they were filled in
    clarifications: set[str] = field(default_factory=set)
    template_hashes: set[str] = field(default_factory=set)

    @property
    def n_usable(self) -> int:
        return len(self.usable) + self.n_displaced

    @property
    def has_imported_prompt(self) -> bool:
        return bool(self.imported) and not self.needs_template

    @property
    def personas(self) -> set[str]:
        return {slot for slot in self.tried if isinstance(slot, str)}

    def fill(self, slot: Slot) -> None:
        """Count a usable answer."""
        if slot not in self.usable:
            self.usable.add(slot)
        elif isinstance(slot, str):
            self.n_surplus += 1
        else:
            self.n_displaced += 1

    def clashing(self, levels: tuple[int, ...], is_imported: bool = False) -> set[tuple[int, ...]]:
        """Return the levels of the answers that one at these levels may not join.

        Imported quantiles pool with other quantiles at any levels.
        """
        loose = self.imported_levels | (self.levels if is_imported else set())
        short = {each for each in loose if min(len(each), len(levels)) < FEWEST_LEVELS}
        return (short if is_imported else short | self.levels) - {levels}

    def lacking(self, n_runs: int) -> list[int]:
        """Return the slots to fill. The build seats displaced answers in whichever stay free."""
        first = 0 if 0 in self.imported else 1
        empty = [index for index in range(first, first + n_runs) if index not in self.usable]
        return empty[: max(n_runs - self.n_usable, 0)]


@dataclass
class Holdings:
    history: History = field(default_factory=History)
    cells: dict[tuple[str, str], dict[str, HeldCell]] = field(default_factory=dict)
    imported_arms: set[str] = field(default_factory=set)
    prompts: dict[str, str] = field(default_factory=dict)
    has_text: bool = False  # whether any reply is read by a pattern
    # By arm and prompt: the round, context and pattern that an elicited prompt was made with.
    told: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    # By persona: each trait that was sent, with the text that it then had.
    traits: dict[str, set[tuple[str, str]]] = field(default_factory=dict)
    usage: dict[tuple[str, str], Usage] = field(default_factory=lambda: defaultdict(Usage))

    def cell(self, arm: str, model_id: str, quantity_id: str) -> HeldCell:
        return self.cells.setdefault((arm, quantity_id), {}).setdefault(model_id, HeldCell())

    def tried_cells(self) -> Iterator[tuple[tuple[str, str, str], HeldCell]]:
        for (arm, quantity_id), cells in self.cells.items():
            for model_id, cell in cells.items():
                if cell.tried:
                    yield (arm, model_id, quantity_id), cell

    def usage_of(self, model_id: str, arm: str) -> Usage:
        """Return the model's usage in this arm, or else in the arm where most of it is known."""
        others = [usage for (_, key), usage in self.usage.items() if key == model_id]
        own = self.usage[arm, model_id]
        return own if own.n_measured else max([own, *others], key=lambda each: each.n_measured)

    def wordings(
        self, arm: str, quantity_id: str, is_text: bool, only_imported: bool = False
    ) -> Counter[str]:
        """Count the models that answered each prompt, among those for text or those for JSON."""
        return Counter(
            cell.prompt_hash
            for cell in self.cells.get((arm, quantity_id), {}).values()
            if cell.prompt_hash and (cell.has_imported_prompt or not only_imported)
            if cell.is_asked_in_text == is_text
        )


def read_holdings(
    study: StudyFolder, connection: Connection | None = None, present: Present | None = None
) -> Holdings:
    """Read the study's own database, or another's with its cells respelled by `present`."""
    if connection is None:
        with open_current(study) as current:
            return read_holdings(study, current)
    holdings = Holdings(read_history(connection))
    if not present:
        study = study.with_history(holdings.history)
        present = study.present_cell
    requests = _read_requests(present, connection, holdings)
    _read_attempts(study, present, connection, holdings, requests)
    return holdings


def _read_attempts(
    study: StudyFolder,
    present: Present,
    connection: Connection,
    holdings: Holdings,
    requests: dict[str, Request],
) -> None:
    unset = Arm(arm="unregistered")
    for row in stream(connection, _ANSWERS):
        *key, record, prompt_hash, is_answered, kind, is_elicited, beside = row
        now, slot = present(*key[:3]), present_slot(study, *key[3:])
        cell, quantity = holdings.cell(*now), study.quantities.get(now[2])
        fields, is_persona = json.loads(record), isinstance(slot, str)
        cell.tried.add(slot)
        cell.n_replies[slot] += 1
        if not is_elicited:
            cell.imported.add(slot)
            holdings.imported_arms.add(now[0])
        levels, is_text = levels_of(fields, kind, beside), fields.get("is_text", False)
        listed = tuple(fields["options"]) if kind not in (None, EVENT) else ()
        options = forms.options_at(levels, kind, (quantity and quantity.option_names) or listed)
        form = forms.form_at(study, study.arms.get(now[0]) or unset, levels, is_text, options)
        answer = form.read(fields.get("raw_response"), fields.get("finish_reason"))
        is_off_scale = answer.quantiles and quantity and not quantity.admits(answer.quantiles)
        holdings.has_text |= is_text
        if is_text and is_elicited and answer.unusable_reason:
            cell.n_reread += not fields["failure_class"]
        if not (answer.unusable_reason or is_off_scale):
            cell.fill(slot)
            if not is_elicited:
                cell.imported_levels.add(levels)
            elif request := requests.get(fields["request_id"]):
                _note_asking(cell, request, fields, levels)
        if not is_answered:
            continue
        cell.as_personas.add(is_persona)
        if is_elicited and is_persona:
            holdings.traits.setdefault(str(slot), set()).update(fields["traits"].items())
        # An imported prompt has its persona's traits filled in, and so is no wording of the cell.
        if prompt_hash and (is_elicited or not is_persona):
            cell.prompt_hash, cell.is_asked_in_text = prompt_hash, is_text
            cell.needs_template = is_persona or "earlier_turns" in fields
            holdings.prompts.setdefault(prompt_hash, fields["prompt"])
            if is_elicited and (now[0], prompt_hash) not in holdings.told:
                holdings.told[now[0], prompt_hash] = _told(fields, condition=key[0])
    for row in stream(connection, _FAILURES):
        holdings.cell(*present(*row[:3])).tried.add(present_slot(study, *row[3:]))


def _note_asking(
    cell: HeldCell, request: Request, fields: dict[str, Any], levels: tuple[int, ...]
) -> None:
    """Note how a usable answer was elicited."""
    cell.protocols.add(request.protocol)
    cell.system_messages.add(fields.get("system_message", request.protocol.system_message))
    if "template_hash" in fields and "clarification" in fields:  # unlike format 1
        cell.template_hashes.add(fields["template_hash"])
        cell.clarifications.add(fields["clarification"])
    cell.levels.add(levels)
    cell.token_limits.update(filter(None, [request.max_tokens]))


def present_slot(study: StudyFolder, run_index: int, persona_id: str | None) -> Slot:
    return run_index if persona_id is None else study.ids[Persona].get(persona_id, persona_id)


def _told(fields: dict[str, Any], condition: str) -> dict[str, str]:
    others = {ROUND: json.loads(condition).get(ROUND), PATTERN: fields.get("reply_pattern")}
    others[OPTIONS] = ";".join(fields.get("options", ()))
    told: dict[str, str] = {CONTEXT: ""} | fields.get(CONTEXT, {})
    return told | {name: text for name, text in others.items() if text}


def _read_requests(
    present: Present, connection: Connection, holdings: Holdings
) -> dict[str, Request]:
    """Total the usage, and return the requests that were elicited, by their ids."""
    requests = {}
    query = f"select condition, model_id, quantity_id, origin, record from raw.requests {_ACTIVE}"
    for *key, origin, record in stream(connection, query):
        fields = json.loads(record)
        holdings.usage[present(*key)[:2]].add(fields, is_elicited=origin == "elicit")
        if origin == "elicit":
            requests[fields["request_id"]] = read_request(record)
    return requests
