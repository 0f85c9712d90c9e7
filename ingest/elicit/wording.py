"""Choose the prompt for each cell of an arm, and notice when it is not the one answered before."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from ingest.elicit import asking, prompts
from ingest.elicit.prompts import Turns
from ingest.elicit.selection import earlier_rounds
from ingest.storage.holdings import OPTIONS, PATTERN, Holdings
from ingest.storage.loader import text_hash
from udfs.levels import in_words
from udfs.replies import Form
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study import forms, templates
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND, to_text
from warehouse.study.registries import NUMBER, Arm, Model, Quantity


class Wording:
    """An arm's prompts for one kind of question, in JSON or in text.

    An imported prompt is preferred, so that new answers compare with the imported ones.
    """

    def __init__(
        self, study: StudyFolder, holdings: Holdings, arm: PlannedArm, kind: str, is_text: bool
    ) -> None:
        self._study, self._holdings, self.arm = study, holdings, arm
        self.template, self._kind = templates.template_of(study, arm, kind), kind
        self.form = forms.asked_form(study, arm, kind, is_text)  # without any question's options
        self._own_prompt = arm.prompt if kind == NUMBER else arm.event_prompt
        self._rounds = [arm, *earlier_rounds(study, arm)]
        self._made: dict[tuple[str, str], Turns] = {}

    def form_for(self, quantity: Quantity, arm: PlannedArm) -> Form:
        """Return a question's form, with its options in the order that was first asked."""
        if not quantity.options:
            return self.form
        told = (self._told(quantity, each).get(OPTIONS) for each in (arm, *self._rounds))
        return replace(
            self.form, options=tuple(next(filter(None, told), quantity.options).split(";"))
        )

    def turns_for(self, quantity: Quantity, model_id: str) -> Turns:
        """Return a cell's prompt. One imported under a minority wording keeps it in all rounds."""
        for arm in self._rounds:
            held = self._holdings.cell(arm.arm, model_id, quantity.quantity_id)
            if held.prompt_hash and not held.needs_template and (held.imported or arm is self.arm):
                return (self._holdings.prompts[held.prompt_hash],)
        return self._usual(quantity, self.arm)

    def system_message_for(self, quantity: Quantity, model: Model) -> str | None:
        if not model.system_message:
            return None
        texts = templates.own_texts(self._study, model.system_message, quantity, self.arm.round)
        texts |= self._marks(model.system_message)
        return prompts.fill(model.system_message, quantity, self.arm, texts) or None

    def _marks(self, text: str) -> dict[str, str]:
        """Keep the places of a text's traits, which each request fills for its own persona."""
        return prompts.marks(templates.traits_in(self._study, text))

    def context_for(self, quantity: Quantity, model: Model) -> dict[str, str]:
        """Return what fills the study's own placeholders. An imported prompt has none itself."""
        template = "" if self._imported(quantity, self.arm) else self.template
        parts = filter(None, (template, self.arm.clarification, model.system_message))
        return templates.own_texts(self._study, "\n".join(parts), quantity, self.arm.round)

    def pattern_for(self, quantity: Quantity, arm: PlannedArm) -> str | None:
        """Return the pattern that the prompt shows, if any. A corrected one changes no prompt."""
        if not self.form.is_text or "reply_format" not in templates.names_in(self.template):
            return None
        told = (self._told(quantity, each).get(PATTERN) for each in (arm, *self._rounds))
        form = self.form_for(quantity, arm)
        return replace(form, reply_pattern=next(filter(None, told), form.pattern)).pattern

    def objection(self, quantity: Quantity, prompt: str, system_message: str | None) -> str | None:
        """Say why the quantity may not be asked about in this arm, if it may not."""
        if edit := self._edit(quantity) or self._sibling._edit(quantity):
            return edit
        if (self.arm.prompt or self.arm.event_prompt) and not self._own_prompt:
            column = "event_prompt" if quantity.has_chances else "prompt"
            return (
                f"The arm {self.arm.arm} has no template of its own for this kind of question. "
                f"Name one in the column {column} of factors.csv or arms.csv."
            )
        sent = f"{system_message or ''}\n{prompt}"
        if quantity.has_chances:
            form = self.form_for(quantity, self.arm)
            if not asking.names_options(sent, form):
                return "The prompt does not name every option. Use $reply_format or $options."
            if form.is_text or asking.key_of(form) in prompt.casefold():
                return None
            return f'The prompt has to ask for "{asking.key_of(form)}", as $reply_format does.'
        if not asking.asks_for(sent, self.form.levels):
            return (
                f"The prompt does not ask for {in_words(self.form.levels)}, as the study or the "
                "arm sets. Use $quantiles and $reply_format in your template. An imported prompt "
                "keeps its own levels, unless the arm has uses_template."
            )
        return None

    @cached_property
    def _sibling(self) -> "Wording":
        """The same prompts for the models that reply in the other way, in JSON or in text."""
        return Wording(self._study, self._holdings, self.arm, self._kind, not self.form.is_text)

    def _edit(self, quantity: Quantity) -> str | None:
        """Say what has changed since the quantity was answered, if anything has."""
        for arm in self._rounds:
            if answered := self._answered(arm.arm, quantity):
                if text_hash(prompts.joined(self._usual(quantity, arm))) not in answered:
                    return (
                        f"The prompt has changed since it was answered in the arm {arm.arm}, and a "
                        "cell may not mix prompts. Either undo the edit to the quantity, the "
                        "template or the answer asked for, or start a new arm: add a row such as "
                        f"`reworded` to {self._study.path_of(Arm)} (its header is `arm`), and run "
                        "`beliefs elicit --arm reworded`. For new figures, use context.csv."
                    )
                if arm is self.arm and self._texts(quantity, arm) != self._now(quantity, arm):
                    return (
                        f"The context has changed since it was answered in the arm {arm.arm}. Undo "
                        "the edit to context.csv, and give the new text a new round, with --round."
                    )
                break
        return None

    def _answered(self, arm: str, quantity: Quantity, only_imported: bool = False) -> Counter[str]:
        return self._holdings.wordings(arm, quantity.id, self.form.is_text, only_imported)

    def _usual(self, quantity: Quantity, arm: PlannedArm) -> Turns:
        if (key := (arm.arm, quantity.quantity_id)) not in self._made:
            imported = self._imported(quantity, arm)
            self._made[key] = (imported,) if imported else self._render(quantity, arm)
        return self._made[key]

    def _imported(self, quantity: Quantity, arm: PlannedArm) -> str | None:
        holdings = self._holdings
        for name in (arm.arm, arm.base_arm):
            if imported := self._answered(name, quantity, only_imported=True):
                return holdings.prompts[_majority(imported)]
        # Levels vary the wording that the study had before its factors, wherever that now stands.
        is_combination = arm.condition[ARM] == MAIN_ARM and arm.baseline == MAIN_ARM
        original = self._study.design.arm_of(to_text({ARM: MAIN_ARM}))
        inherited = self._answered(original if is_combination else arm.baseline, quantity, True)
        if inherited and not (arm.uses_template or self._own_prompt):
            prompt, texts = holdings.prompts[_majority(inherited)], self._texts(quantity, arm)
            texts |= self._marks(arm.clarification or "")
            return prompts.adapt(prompt, quantity, self._as_told(quantity, arm), texts)
        return None

    def _render(self, quantity: Quantity, arm: PlannedArm) -> Turns:
        """Fill in the template with the round's name and context, as they were when answered."""
        if not quantity.definition and "definition" in templates.names_in(self.template):
            path = self._study.path_of(Quantity)
            raise StudyError(f"{path}: give {quantity.id} a definition before asking it.")
        then, texts = self._as_told(quantity, arm), self._texts(quantity, arm)
        texts |= self._marks(f"{self.template}\n{arm.clarification or ''}")
        pattern = self.pattern_for(quantity, arm) or ""
        form = replace(self.form_for(quantity, arm), reply_pattern=pattern)
        return prompts.render(self.template, quantity, then, form, texts)

    def _as_told(self, quantity: Quantity, arm: PlannedArm) -> PlannedArm:
        """Return the arm with its round named as it was when answered."""
        return arm.model_copy(update={"round": self._told(quantity, arm).get(ROUND, arm.round)})

    def _now(self, quantity: Quantity, arm: PlannedArm) -> dict[str, str]:
        text = f"{self.template}\n{arm.clarification or ''}"
        return templates.own_texts(self._study, text, quantity, arm.round)

    def _texts(self, quantity: Quantity, arm: PlannedArm) -> dict[str, str]:
        """Return the texts of the study's placeholders, with context.csv as it was when asked."""
        told, columns = self._told(quantity, arm), self._study.contexts.columns
        return {
            name: told.get(name, "") if told and name in columns else text
            for name, text in self._now(quantity, arm).items()
        }

    def _told(self, quantity: Quantity, arm: PlannedArm) -> dict[str, str]:
        answered = self._answered(arm.arm, quantity)
        return self._holdings.told.get((arm.arm, _majority(answered)), {}) if answered else {}


def _majority(wordings: Counter[str]) -> str:
    return max(sorted(wordings), key=wordings.__getitem__)
