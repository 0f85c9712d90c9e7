"""Who a study's answers are given as: numbered runs, or the personas of personas.csv."""

from functools import cached_property

from ingest.storage.holdings import HeldCell, Holdings, Slot
from ingest.storage.loader import text_hash
from udfs.protocols import in_brief
from warehouse.study import templates
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Model, Persona
from warehouse.terminal import some

Traits = tuple[str, ...]  # by name


def place_in_line(slot: Slot) -> str:
    """Order runs by number, and personas as if at random, whatever the order of their file.

    So a pilot, or a command that stops early, has a fair sample and the same one in every cell.
    """
    return text_hash(slot) if isinstance(slot, str) else f"{slot:09}"


class Survey:
    """The slots of a study's cells, and the reasons for which personas may not be asked."""

    def __init__(self, study: StudyFolder, holdings: Holdings) -> None:
        self._study, self._holdings = study, holdings
        self._path = study.path_of(Persona)
        self.excluded = {key for key, persona in study.personas.items() if persona.is_excluded}
        self.persona_ids = sorted(study.personas.keys() - self.excluded, key=place_in_line)
        self._incomplete: dict[Traits, list[str]] = {}

    def lacking(self, held: HeldCell, model: Model, n_runs: int | None = None) -> list[Slot]:
        """Return a cell's slots that have no usable answer. With personas, a run is a persona."""
        if self._study.personas:
            return [key for key in self.persona_ids[:n_runs] if key not in held.usable]
        return [*held.lacking(n_runs or model.runs or self._study.settings.runs)]

    def objection(self, held: HeldCell, traits: Traits) -> str | None:
        """Say why a cell whose request uses these traits may not be asked, if it may not."""
        if held.as_personas - {bool(self._study.personas)}:
            return (
                "A cell may not mix answers with and without personas. Ask in a new row of "
                "arms.csv, or withdraw the earlier answers with `beliefs import --retract`."
            )
        if self._study.personas and not traits:
            names = some([f"${name}" for name in templates.trait_names(self._study)], 8)
            return (
                f"The prompt uses no trait of {self._path}, so all personas would be asked alike. "
                "Write a trait's heading after a dollar sign, in a prompt file or a system_message"
                + (f". There are: {', '.join(names)}." if names else ", and give it a column.")
            )
        return self._edit

    @cached_property
    def _edit(self) -> str | None:
        """Describe any edit to personas that have answered.

        One edit stops all, since it may come of sorting a column apart from the others.
        """
        edits: dict[str, str] = {}
        for key in sorted(self._holdings.traits.keys() & set(self.persona_ids)):
            now = self._study.personas[key].labels
            for name, text in sorted(self._holdings.traits[key]):
                if now.get(name, text) != text:
                    edits[key] = f"{name} was {in_brief(text)}, and is now {in_brief(now[name])}"
        if not edits:
            return None
        first, change = next(iter(edits.items()))
        return (
            f"{self._path} has changed for personas that have answered: "
            f"{', '.join(some(list(edits), 5))}. For {first}, {change}. Undo the edit. To ask as "
            "another person, add a row with a new persona_id, and set is_excluded in the old one."
        )

    def incomplete(self, traits: Traits) -> list[str]:
        """Return the personas that lack one of these traits."""
        if traits not in self._incomplete:
            self._incomplete[traits] = sorted(
                key
                for key in self.persona_ids
                if not all(map(self._study.personas[key].labels.get, traits))
            )
        return self._incomplete[traits]

    def describe_incomplete(self, traits: Traits) -> str:
        first, *_ = keys = self.incomplete(traits)
        name = next(name for name in traits if not self._study.personas[first].labels.get(name))
        return (
            f"That is only for personas that lack a trait which the prompt uses: "
            f"{', '.join(some(keys, 5))}. In {self._path}, {first} has no {name}. Fill in such "
            'cells, if only with "not known", or set is_excluded in their rows.'
        )

    def describe(self, n_runs: int | None) -> str:
        n_all = len(self.persona_ids)
        if n_runs and n_runs < n_all:
            return f"This pilot asks each question of {n_runs:,} of the {n_all:,} personas, once."
        return (
            f"Each question is asked once as each persona, of which there are {n_all:,}. To try "
            "only a few, give their number with --runs."
        )
