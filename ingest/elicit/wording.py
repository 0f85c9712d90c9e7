"""Choose the prompt for each cell of an arm, and notice when it is not the one answered before."""

from collections import Counter

from ingest.elicit import prompts
from ingest.elicit.selection import earlier_rounds
from ingest.storage.holdings import Holdings
from ingest.storage.loader import text_hash
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study import templates
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, to_text
from warehouse.study.registries import Arm, Quantity


class Wording:
    """An imported prompt is preferred, so that new answers compare with the imported ones."""

    def __init__(self, study: StudyFolder, holdings: Holdings, arm: PlannedArm) -> None:
        self._study, self._holdings, self._arm = study, holdings, arm
        self.template = templates.template_of(study, arm)
        self._rounds = [arm, *earlier_rounds(study, arm)]
        self._made: dict[tuple[str, str], str] = {}

    def prompt_for(self, quantity: Quantity, model_id: str) -> str:
        """A cell that was imported under a minority wording keeps it, in later rounds too."""
        for arm in self._rounds:
            held = self._holdings.cell(arm.arm, model_id, quantity.quantity_id)
            if held.prompt_hash and (held.imported or arm is self._arm):
                return self._holdings.prompts[held.prompt_hash]
        return self._usual(quantity, self._arm)

    def objection(self, quantity: Quantity, prompt: str) -> str | None:
        """Say why the quantity may not be asked about in this arm, if it may not."""
        for arm in self._rounds:
            if answered := self._holdings.wordings(arm.arm, quantity.quantity_id):
                if text_hash(self._usual(quantity, arm)) in answered:
                    break
                return (
                    f"The prompt has changed since it was answered in the arm {arm.arm}, and a "
                    "cell may not mix prompts. Either undo the edit to the quantity, the template "
                    "or the quantiles, or start a new arm: add a row such as `reworded` to "
                    f"{self._study.path_of(Arm)} (its header is `arm`), and run `beliefs elicit "
                    "--arm reworded`."
                )
        if not prompts.asks_for(prompt, self._study.settings.levels):
            return (
                "The prompt does not ask for the quantiles that study.toml sets. Use $quantiles "
                "and $keys in your template. An imported prompt keeps its own levels."
            )
        return None

    def _usual(self, quantity: Quantity, arm: PlannedArm) -> str:
        if (key := (arm.arm, quantity.quantity_id)) not in self._made:
            self._made[key] = self._make(quantity, arm)
        return self._made[key]

    def _make(self, quantity: Quantity, arm: PlannedArm) -> str:
        key, holdings = quantity.quantity_id, self._holdings
        for name in (arm.arm, arm.base_arm):
            if imported := holdings.wordings(name, key, only_imported=True):
                return self._majority(imported)
        # Levels vary the wording that the study had before its factors, wherever that now stands.
        source = self._study.design.arm_of(to_text({ARM: MAIN_ARM}))
        is_combination = arm.condition[ARM] == MAIN_ARM and arm.baseline == MAIN_ARM
        inherited = holdings.wordings(source if is_combination else arm.baseline, key, True)
        if inherited and not (arm.uses_template or arm.prompt):
            return prompts.adapt(self._majority(inherited), arm)
        if not quantity.definition:
            path = self._study.path_of(Quantity)
            raise StudyError(f"{path}: give {key} a definition before asking it.")
        return prompts.render(self.template, quantity, arm, self._study.settings.levels)

    def _majority(self, wordings: Counter[str]) -> str:
        return self._holdings.prompts[max(sorted(wordings), key=wordings.__getitem__)]
