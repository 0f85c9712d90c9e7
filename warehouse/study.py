"""What a study folder contains. No other module knows a study's file names."""

import csv
import shutil
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli_w

from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.registries import (
    AcceptedIssue,
    Arm,
    Claim,
    E,
    Entry,
    Model,
    Predictor,
    Quantity,
    QuantitySet,
    Score,
    Settings,
    read_registry,
    registry_sheet,
    split_list,
    validate,
)
from warehouse.sheets import column_name, read_text

PACKAGE = Path(__file__).parent
REGISTRIES: tuple[type[Entry], ...] = (
    Model,
    Quantity,
    Arm,
    QuantitySet,
    Score,
    Predictor,
    Claim,
    AcceptedIssue,
)
SEEDED: tuple[type[Entry], ...] = (Settings, *REGISTRIES)


@dataclass(frozen=True)
class Study:
    """A folder of registries and settings, with its database and its exports."""

    folder: Path

    @classmethod
    def open(cls, folder: Path) -> "Study":
        """Return the study in a folder, having validated every file of it."""
        study = cls(folder)
        if not study.exists:
            raise StudyError(
                f"{folder.resolve()} is not a study: it has no models.csv. Name one with --study, "
                "or start one with `beliefs init`, `beliefs reproduce` or `beliefs demo`."
            )
        study._check_references()
        return study

    @classmethod
    def copy_paper(cls, folder: Path) -> "Study":
        """Start a study from the paper's registries."""
        study = cls(folder)
        study.check_is_new()
        study.write_settings(paper_registry(Settings)[0])
        for kind in reversed(REGISTRIES):  # models.csv marks a study, so it comes last
            shutil.copyfile(_paper_path(kind), study.path_of(kind))
        return study

    @classmethod
    def copy_example(cls, folder: Path) -> "Study":
        """Start a study from the small example."""
        study = cls(folder)
        study.check_is_new()
        folder.mkdir(parents=True, exist_ok=True)
        for kind in (Settings, Quantity, Model):
            shutil.copyfile(PACKAGE / "example" / study.path_of(kind).name, study.path_of(kind))
        return study

    @classmethod
    def start_empty(cls, folder: Path) -> "Study":
        """Start a study whose registries have no rows yet."""
        study = cls(folder)
        study.check_is_new()
        folder.mkdir(parents=True, exist_ok=True)
        write_registry(study.path_of(Quantity), Quantity, [])
        write_registry(study.path_of(Model), Model, [])
        return study

    @property
    def is_checkout(self) -> bool:
        """Whether this is the repository's root, where the registries are dbt's own seeds."""
        return (self.folder / "warehouse/seeds/models.csv").exists()

    @property
    def exists(self) -> bool:
        return self.path_of(Model).exists()

    @property
    def database(self) -> Path:
        return self.folder / "beliefs.duckdb"

    @property
    def exports(self) -> Path:
        return self.folder / "exports"

    @property
    def scratch(self) -> Path:
        """Working files, which can be deleted whenever no command is running."""
        return self.folder / ".beliefs"

    @property
    def spool(self) -> Path:
        """Paid replies that are waiting for the database."""
        return self.folder / "spool"

    @property
    def prompt_template(self) -> Path:
        return self.folder / "prompt.txt"

    @property
    def report(self) -> Path:
        return self.folder / "report"

    @property
    def own_dbt_folders(self) -> list[Path]:
        """The study's own dbt files. In the checkout, these go straight into warehouse/."""
        folders = (self.folder / name for name in ("macros", "models", "seeds", "tests"))
        return [] if self.is_checkout else list(filter(Path.is_dir, folders))

    def path_of(self, kind: type[Entry]) -> Path:
        if self.is_checkout:
            return self.folder / "warehouse/seeds" / f"{kind.registry}.csv"
        return self.folder / ("study.toml" if kind is Settings else f"{kind.registry}.csv")

    @cached_property
    def settings(self) -> Settings:
        path = self.path_of(Settings)
        if self.is_checkout:
            return read_registry(path, Settings)[0]
        try:
            values = tomllib.loads(read_text(path)) if path.exists() else {}
        except tomllib.TOMLDecodeError as error:
            raise StudyError(f'{path}: {error}. Write each setting as name = "value".') from error
        return validate(Settings, {column_name(k): v for k, v in values.items()}, str(path))

    @cached_property
    def models(self) -> dict[str, Model]:
        return {model.model_id: model for model in self.read(Model)}

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        return {quantity.quantity_id: quantity for quantity in self.read(Quantity)}

    @cached_property
    def arms(self) -> dict[str, Arm]:
        return {MAIN_ARM: Arm(arm=MAIN_ARM)} | {arm.arm: arm for arm in self.read(Arm)}

    @cached_property
    def is_paper(self) -> bool:
        """Whether the study keeps the paper's title, or else all its models and quantities."""
        return not self.settings.is_synthetic and (
            self.settings.title == paper_registry(Settings)[0].title
            or (
                all(each.model_id in self.models for each in paper_registry(Model))
                and all(each.quantity_id in self.quantities for each in paper_registry(Quantity))
            )
        )

    @cached_property
    def has_paper_quantities(self) -> bool:
        return any(each.quantity_id in self.quantities for each in paper_registry(Quantity))

    def entries(self, kind: type[Entry]) -> list[Any]:
        """Return a registry's rows as the warehouse gets them."""
        known: dict[type[Entry], Mapping[str, Entry]] = {
            Model: self.models,
            Quantity: self.quantities,
            Arm: self.arms,
        }
        return list(known[kind].values()) if kind in known else self.read(kind)

    def quantities_named(self, name: str) -> list[str]:
        """Return the quantity with this id, or the members of the set of this name."""
        return [
            quantity_id
            for quantity_id, quantity in self.quantities.items()
            if name == quantity_id or name.lower() in split_list((quantity.sets or "").lower())
        ]

    def models_in(self, arm: Arm) -> list[Model]:
        """Return the models that an arm asks: those that it lists, or else all."""
        return [self.models[key] for key in split_list(arm.models) or self.models]

    def quantities_in(self, arm: Arm) -> list[Quantity]:
        """Return the quantities that an arm asks about: those that it lists, or else all."""
        listed = {key for name in split_list(arm.quantities) for key in self.quantities_named(name)}
        return [
            quantity
            for key, quantity in self.quantities.items()
            if (key in listed or not listed)
            and (quantity.sign_clarifier or not arm.is_sign_reversed)
        ]

    def read(self, kind: type[E]) -> list[E]:
        """Return a registry's rows. Only models and quantities have to exist."""
        path = self.path_of(kind)
        if path.exists():
            return read_registry(path, kind)
        if kind in (Model, Quantity):
            raise StudyError(f"{path} is missing. `beliefs init` writes an example of it.")
        return []

    def append(self, kind: type[Entry], rows: Sequence[Mapping[str, str]]) -> None:
        """Add rows to a registry, in the file's own dialect and leaving the rest of it as it is."""
        path = self.path_of(kind)
        sheet, content = registry_sheet(path, kind), path.read_bytes()
        newline = "\r\n" if b"\r\n" in content else "\n"
        with path.open("a", encoding="utf-8", newline="") as file:
            file.write(newline * (bool(rows) and not content.endswith((b"\n", b"\r"))))
            writer = csv.writer(file, delimiter=sheet.separator, lineterminator=newline)
            writer.writerows([row.get(column, "") for column in sheet.columns] for row in rows)

    def write_settings(self, settings: Settings) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        text = tomli_w.dumps(settings.model_dump(exclude_none=True))
        self.path_of(Settings).write_text(text, encoding="utf-8")

    def check_is_new(self) -> None:
        """Refuse to start a study over files that it would replace."""
        for path in [self.path_of(Settings), *map(self.path_of, REGISTRIES)]:
            if path.exists():
                raise StudyError(f"{path} exists already. Choose another folder.")

    def _check_references(self) -> None:
        def check(kind: type[Entry], owner: str, column: str, name: str, is_known: object) -> None:
            if not is_known:
                raise StudyError(
                    f"{self.path_of(kind)}, {owner}: {column} names {name!r}, which the study "
                    "does not have. Correct the spelling, or add it."
                )

        for model in self.models.values():
            if name := model.predecessor_id:
                check(Model, model.model_id, "predecessor_id", name, name in self.models)
        for kind in REGISTRIES:
            self.entries(kind)
        for arm in self.arms.values():
            check(Arm, arm.arm, "baseline", arm.baseline, arm.baseline in [*self.arms, "none"])
            for name in split_list(arm.models):
                check(Arm, arm.arm, "models", name, name in self.models)
            for name in split_list(arm.quantities):
                check(Arm, arm.arm, "quantities", name, self.quantities_named(name))
        if name := self.settings.score_release:
            releases = {score.release for score in self.read(Score)}
            check(Settings, "settings", "score_release", name, name in releases)


def _paper_path(kind: type[Entry]) -> Path:
    return PACKAGE / "seeds" / f"{kind.registry}.csv"


def paper_registry(kind: type[E]) -> list[E]:
    return read_registry(_paper_path(kind), kind)


def write_registry(path: Path, kind: type[E], entries: Sequence[E]) -> None:
    """Write entries as a clean CSV file with every column, replacing the file in one step."""
    draft = path.with_suffix(".tmp")
    with draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(kind.model_fields), lineterminator="\n")
        writer.writeheader()
        for entry in entries:
            cells = entry.model_dump()
            for name, field in kind.model_fields.items():
                if cells[name] is None and field.is_required():
                    cells[name] = "none"
            writer.writerow(cells)
    draft.replace(path)
