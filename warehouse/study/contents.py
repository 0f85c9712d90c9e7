"""What a study's files say, each read once, with its ids as they now are."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Self

from warehouse.errors import StudyError
from warehouse.study.attributes import with_attributes
from warehouse.study.contexts import Contexts
from warehouse.study.design import Design, PlannedArm
from warehouse.study.factors import Factors, group_levels
from warehouse.study.history import History
from warehouse.study.paths import StudyPaths, paper_path
from warehouse.study.registries import (
    RENAMABLE,
    Arm,
    Context,
    Entry,
    FactorLevel,
    LeaderboardScore,
    Model,
    Persona,
    Quantity,
    Renamable,
    Round,
    Settings,
    split_list,
)
from warehouse.study.registry_files import E, read_registry, to_cell, validate
from warehouse.study.sheets import column_name
from warehouse.study.texts import read_text


@dataclass(frozen=True)
class StudyContents(StudyPaths):
    """A study's settings and registries, and the arms that follow from them."""

    new_rounds: tuple[str, ...] = ()  # about to be added to rounds.csv
    history: History = field(default_factory=History)  # what the database holds; see with_history
    _rows: dict[type[Entry], list[Any]] = field(default_factory=dict, compare=False, repr=False)

    def with_history(self, history: History) -> Self:
        """Return the study with what its database holds.

        The answers decide what some names stand for, and imported attributes fill empty cells.
        """
        return self if history == self.history else replace(self, history=history)

    @cached_property
    def settings(self) -> Settings:
        path = self.path_of(Settings)
        if self.is_checkout:
            return read_registry(path, Settings)[0]
        try:
            values = tomllib.loads(read_text(path)) if path.exists() else {}
        except tomllib.TOMLDecodeError as error:
            raise StudyError(f'{path}: {error}. Write each setting as name = "value".') from error
        return validate(Settings, {column_name(k): v for k, v in values.items()}, path)

    @cached_property
    def models(self) -> dict[str, Model]:
        return with_attributes(self.read(Model), self.history.attributes)

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        quantities = with_attributes(self.read(Quantity), self.history.attributes)
        for each in quantities.values():
            if each.options:
                fits, fix = each.truth in each.option_names, "one of its options"
            elif each.is_event:
                fits, fix = each.truth in (0, 1), "yes or no"
            else:
                fits, fix = not isinstance(each.truth, str), "a number"
            if each.truth is not None and not fits:
                raise StudyError(
                    f"{self.path_of(Quantity)}, {each.id}: kind is {each.kind}, but an import gave "
                    f"it the true value {to_cell(each.truth)}. Type {fix} as its true_value, or "
                    "import a table of true values that corrects it."
                )
        return quantities

    @cached_property
    def personas(self) -> dict[str, Persona]:
        return {persona.id: persona for persona in self.read(Persona)}

    @cached_property
    def label_names(self) -> list[str]:
        """The user's own columns of quantities.csv."""
        return list({name: None for each in self.quantities.values() for name in each.labels})

    @cached_property
    def factors(self) -> Factors:
        return group_levels(self.read(FactorLevel), self.path_of(FactorLevel))

    @cached_property
    def rounds(self) -> list[str]:
        """The rounds in order; none until one has been opened."""
        return [*(each.round for each in self.read(Round)), *self.new_rounds]

    @property
    def open_round(self) -> str | None:
        """The round in which questions are now asked, which is the last."""
        return self.rounds[-1] if self.rounds else None

    @cached_property
    def design(self) -> Design:
        rounds, hashed = self.entries(Round), cache(self.hash_template)
        return Design(self.read(Arm), self.factors, rounds, self.history, hashed)

    @property
    def arms(self) -> dict[str, PlannedArm]:
        """Every arm of every round, the generated ones too."""
        return self.design.arms

    @cached_property
    def contexts(self) -> Contexts:
        rows, path = self.read(Context), self.path_of(Context)
        return Contexts(rows, self.ids[Quantity], self.design.levels, path)

    def hash_template(self, name: str) -> str:
        return template_hash(read_text(self.prompt_file(name)))

    @cached_property
    def is_paper(self) -> bool:
        """Whether the study keeps the paper's title, or else all its models and quantities."""
        return not self.settings.is_synthetic and (
            self.settings.title == paper_registry(Settings)[0].title
            or (
                all(each.model_id in self.ids[Model] for each in paper_registry(Model))
                and all(each.quantity_id in self.ids[Quantity] for each in paper_registry(Quantity))
            )
        )

    @cached_property
    def has_paper_quantities(self) -> bool:
        return any(each.quantity_id in self.ids[Quantity] for each in paper_registry(Quantity))

    def registry(self, kind: type[Renamable]) -> Mapping[str, Renamable]:
        if kind is Model:
            return self.models
        if kind is Persona:
            return self.personas
        return self.arms if kind is Arm else self.quantities

    def entries(self, kind: type[Entry]) -> list[Any]:
        """Return a registry's rows as the warehouse gets them, with references to present ids."""
        if kind is Round:
            return [*self.read(Round), *(Round(round=name) for name in self.new_rounds)]
        if kind is Context:
            return self.contexts.by_round(self.rounds or [None])
        if kind is Arm:
            return list(self.design.all_arms.values())
        if kind is Quantity:
            return list(self.quantities.values())
        if kind is Persona:  # the order of their file means nothing
            return [self.personas[key] for key in sorted(self.personas)]
        entries: list[Any] = list(self.models.values()) if kind is Model else self.read(kind)
        if not (column := {Model: "predecessor_id", LeaderboardScore: "model_id"}.get(kind)):
            return entries
        ids = {old.casefold(): new for old, new in self.ids[Model].items()}
        return [
            entry.model_copy(update={column: ids.get(name.casefold(), name)})
            if (name := getattr(entry, column))
            else entry
            for entry in entries
        ]

    @cached_property
    def ids(self) -> dict[type[Renamable], dict[str, str]]:
        """For each kind of row that answers name: the present id of each present or former one."""
        kinds: list[type[Renamable]] = [*RENAMABLE, Persona]
        registries = {kind: self.registry(kind) for kind in kinds}
        ids = {kind: {key: key for key in entries} for kind, entries in registries.items()}
        for kind, entries in registries.items():
            for entry in entries.values():
                for former in entry.former_ids:
                    if ids[kind].setdefault(former, entry.id) != entry.id:
                        raise StudyError(
                            f"{self.path_of(kind)}, {entry.id}: former_ids names {former!r}, which "
                            f"belongs to the row {ids[kind][former]}. An id can be in one row only."
                        )
        return ids

    def present_cell(self, condition: str, model_id: str, quantity_id: str) -> tuple[str, str, str]:
        """Return a stored cell's key as it is now spelled."""
        return (
            self.design.arm_of(condition),
            self.ids[Model].get(model_id, model_id),
            self.ids[Quantity].get(quantity_id, quantity_id),
        )

    def quantity_of(self, stored_id: str) -> Quantity | None:
        """Return the row that has this id, as its present one or as a former one."""
        return self.quantities.get(self.ids[Quantity].get(stored_id, stored_id))

    def quantities_named(self, name: str) -> list[str]:
        """Return the quantity with this id, or the members of the set or family of this name."""
        return [
            quantity_id
            for quantity_id, quantity in self.quantities.items()
            if self.ids[Quantity].get(name) == quantity_id
            or name.lower() in split_list((quantity.sets or "").lower())
            or name.lower() == (quantity.family or "").lower()
        ]

    def models_in(self, arm: Arm) -> list[Model]:
        """Return the models that an arm asks: those that it lists, or else all."""
        listed = (self.ids[Model][key] for key in split_list(arm.models) or self.models)
        return [self.models[key] for key in listed if not self.models[key].is_excluded]

    def quantities_in(self, arm: Arm) -> list[Quantity]:
        """Return the quantities that an arm asks about: those that it lists, or else all."""
        listed = {key for name in split_list(arm.quantities) for key in self.quantities_named(name)}
        return [
            quantity
            for key, quantity in self.quantities.items()
            if (key in listed or not listed)
            and (quantity.sign_clarifier or not arm.is_sign_reversed)
            and not quantity.is_excluded
        ]

    def read(self, kind: type[E]) -> list[E]:
        """Return a registry's rows. Only models and quantities have to exist."""
        path = self.path_of(kind)
        if kind not in self._rows:
            if kind in (Model, Quantity) and not path.exists():
                raise StudyError(f"{path} is missing. `beliefs init` writes an example of it.")
            # `beliefs sql ... > context.csv` finds that file empty.
            has_rows = kind in (Model, Quantity) or (path.exists() and path.stat().st_size)
            self._rows[kind] = read_registry(path, kind) if has_rows else []
        return self._rows[kind]


def template_hash(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()[:16]


def paper_registry(kind: type[E]) -> list[E]:
    return read_registry(paper_path(kind), kind)
