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
from ingest.storage.store import Connection
from ingest.storage.usage import Usage
from udfs.levels import FEWEST_LEVELS
from udfs.protocols import Protocol, Request, read_request
from warehouse.study import forms
from warehouse.study.contexts import CONTEXT
from warehouse.study.factors import file_of
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND, History, read_history
from warehouse.study.registries import EVENT, RENAMABLE, Arm, Persona
from warehouse.terminal import some

Present = Callable[[str, str, str], tuple[str, str, str]]  # respells a stored cell's key
Slot = int | str  # a run index, or in a survey the id of a persona
# Among what a prompt was made with. No column can be called so.
PATTERN, OPTIONS = "the pattern", "the options"
_ACTIVE = "inner join raw.active_imports using (import_id)"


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


def _orphans(study: StudyFolder, holdings: Holdings) -> dict[str, Counter[str]]:
    """Count, by file, the usable answers of each id that has no row. An imported arm needs none."""
    arms = study.with_history(holdings.history).design.all_arms
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, cell in holdings.tried_cells():
        arm = arms[key[0]]
        for factor, level in arm.lacking.items():
            name = level if factor == ROUND else f"{factor}={level}"
            counts[file_of(factor)][str(name)] += cell.n_usable
        for kind, name in zip(RENAMABLE, (arm.condition[ARM], *key[1:]), strict=True):
            if name not in study.ids[kind] and not (kind is Arm and cell.imported):
                counts[kind.file_name()][name] += cell.n_usable
        for name in sorted(cell.personas - study.ids[Persona].keys()):
            counts[Persona.file_name()][name] += name in cell.usable
    return counts


def might_buy_again(study: StudyFolder, holdings: Holdings) -> bool:
    """Whether some answers have lost their row. A lost round is closed, and so is never asked."""
    counts = _orphans(study, holdings)
    return any(orphans.total() for file, orphans in counts.items() if file != file_of(ROUND))


def describe_orphans(study: StudyFolder, holdings: Holdings) -> Iterator[str]:
    """Name the ids that have answers and no row."""
    for file, orphans in _orphans(study, holdings).items():
        listed = some([f"{name} ({n:,} answers)" for name, n in orphans.items()])
        yield (
            f"{file} has no row for {', '.join(listed)}. If you renamed it, "
            "put the old id in the new row's former_ids, so that it keeps its answers. To "
            "leave it out, put the row back with is_excluded set to true."
        )


def _rows(connection: Connection, query: str) -> Iterator[tuple[Any, ...]]:
    result = connection.execute(query)
    while batch := result.fetchmany(2048):
        yield from batch


def _read_attempts(
    study: StudyFolder,
    present: Present,
    connection: Connection,
    holdings: Holdings,
    requests: dict[str, Request],
) -> None:
    unset = Arm(arm="unregistered")
    slot = "condition, model_id, quantity_id, run_index, persona_id"
    columns = f"{slot}, prompt_hash, is_answered, kind, origin, record, levels_ppm"
    query = f"select {columns} from raw.responses {_ACTIVE}"
    for (
        *key,
        run_index,
        persona_id,
        prompt_hash,
        is_answered,
        kind,
        origin,
        record,
        beside,
    ) in _rows(connection, query):
        index = present_slot(study, run_index, persona_id)
        now, fields = present(*key), json.loads(record)
        cell, quantity = holdings.cell(*now), study.quantities.get(now[2])
        cell.tried.add(index)
        cell.n_replies[index] += 1
        if origin != "elicit":
            cell.imported.add(index)
            holdings.imported_arms.add(now[0])
        levels, is_text = levels_of(fields, kind, beside), fields.get("is_text", False)
        listed = tuple(fields["options"]) if kind not in (None, EVENT) else ()
        options = forms.options_at(levels, kind, (quantity and quantity.option_names) or listed)
        form = forms.form_at(study, study.arms.get(now[0]) or unset, levels, is_text, options)
        answer = form.read(fields.get("raw_response"), fields.get("finish_reason"))
        is_off_scale = answer.quantiles and quantity and not quantity.admits(answer.quantiles)
        holdings.has_text |= is_text
        if is_text and origin == "elicit" and answer.unusable_reason:
            cell.n_reread += not fields["failure_class"]
        if not (answer.unusable_reason or is_off_scale):
            if index in cell.usable and persona_id is None:
                cell.n_displaced += 1
            elif index in cell.usable:
                cell.n_surplus += 1
            cell.usable.add(index)
            if origin != "elicit":
                cell.imported_levels.add(levels)
            if origin == "elicit" and (request := requests.get(fields["request_id"])):
                cell.protocols.add(request.protocol)
                typed = request.protocol.system_message
                cell.system_messages.add(fields.get("system_message", typed))
                if "template_hash" in fields and "clarification" in fields:  # unlike format 1
                    cell.template_hashes.add(fields["template_hash"])
                    cell.clarifications.add(fields["clarification"])
                cell.levels.add(levels)
                cell.token_limits.update(filter(None, [request.max_tokens]))
        if is_answered:
            cell.as_personas.add(persona_id is not None)
        if is_answered and origin == "elicit" and isinstance(index, str):
            holdings.traits.setdefault(index, set()).update(fields["traits"].items())
        # An imported prompt has its persona's traits filled in, and so is no wording of the cell.
        if is_answered and prompt_hash and (persona_id is None or origin == "elicit"):
            cell.prompt_hash, cell.is_asked_in_text = prompt_hash, is_text
            cell.needs_template = persona_id is not None or "earlier_turns" in fields
            holdings.prompts.setdefault(prompt_hash, fields["prompt"])
            if origin == "elicit" and (now[0], prompt_hash) not in holdings.told:
                holdings.told[now[0], prompt_hash] = _told(fields, condition=key[0])
    query = f"select distinct {slot} from raw.failed_attempts {_ACTIVE} where run_index is not null"
    for *key, run_index, persona_id in _rows(connection, query):
        holdings.cell(*present(*key)).tried.add(present_slot(study, run_index, persona_id))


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
    for *key, origin, record in _rows(connection, query):
        fields = json.loads(record)
        holdings.usage[present(*key)[:2]].add(fields, is_elicited=origin == "elicit")
        if origin == "elicit":
            requests[fields["request_id"]] = read_request(record)
    return requests
