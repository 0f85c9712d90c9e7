"""What a study folder contains. Other modules ask it for a file's path."""

import difflib
import hashlib
import shutil
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock

from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.design import FIRST_ROUND, Factors, PlannedArm, group_levels, plan_arms
from warehouse.study.registries import (
    REGISTRIES,
    RENAMABLE,
    SEEDED,
    Arm,
    Entry,
    Level,
    Model,
    Quantity,
    Renamable,
    Round,
    Score,
    Settings,
    split_list,
)
from warehouse.study.registry_files import (
    E,
    amend_registry,
    read_registry,
    validate,
    write_registry,
)
from warehouse.study.sheets import column_name
from warehouse.study.texts import WORKBOOKS, read_text
from warehouse.terminal import warn

PACKAGE = Path(__file__).parents[1]
DBT_FOLDERS = ("macros", "models", "seeds", "tests")


@dataclass(frozen=True)
class Study:
    """A folder of registries and settings, with its database and its exports."""

    folder: Path
    new_rounds: tuple[str, ...] = ()  # about to be added to rounds.csv

    @classmethod
    def open(cls, folder: Path, say: Callable[[str], None] = warn) -> "Study":
        """Return the study in a folder, having validated every file of it."""
        study = cls(folder)
        for message in study._near_misses():
            say(message)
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
            shutil.copyfile(
                PACKAGE / "study/example" / study.path_of(kind).name, study.path_of(kind)
            )
        return study

    @classmethod
    def start_empty(cls, folder: Path) -> "Study":
        """Start a study whose registries have no rows yet, keeping the files that are there."""
        folder.mkdir(parents=True, exist_ok=True)
        for kind in (Quantity, Model):
            if not (path := cls(folder).path_of(kind)).exists():
                write_registry(path, kind, [])
        return cls.open(folder)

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
        folders = (self.folder / name for name in DBT_FOLDERS)
        return [] if self.is_checkout else list(filter(Path.is_dir, folders))

    def path_of(self, kind: type[Entry]) -> Path:
        if self.is_checkout:
            return self.folder / "warehouse/seeds" / f"{kind.registry}.csv"
        return self.folder / kind.file_name()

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
    def factors(self) -> Factors:
        return group_levels(self.read(Level), self.path_of(Level))

    @cached_property
    def rounds(self) -> list[str]:
        """The rounds in order; none until one has been opened."""
        return [*(each.round for each in self.read(Round)), *self.new_rounds]

    @cached_property
    def arms(self) -> dict[str, PlannedArm]:
        """Every arm of every round, the generated ones too."""
        hashed = cache(lambda name: template_hash(read_text(self.prompt_file(name))))
        return plan_arms(self.read(Arm), self.factors, self.rounds, hashed)

    def prompt_file(self, name: str) -> Path:
        """Find the template that an arm or a level names."""
        path = self.folder / name.replace("\\", "/")
        is_file = len(name) < 200 and path.is_file()
        if not (is_file and path.resolve().is_relative_to(self.folder.resolve())):
            raise StudyError(
                f"A prompt in factors.csv or arms.csv is {name[:80]!r}, which is no file in the "
                "study's folder. Save the template there, and give its path, as prompts/casual.txt."
            )
        return path

    def with_rounds(self, names: Sequence[str], has_answers: bool) -> "Study":
        """Return the study as it would be with these rounds. Nothing is written yet."""
        known = [name.casefold() for name in self.rounds]
        new = [
            validate(Round, {"round": n}, "A round").round
            for n in names
            if n.casefold() not in known
        ]
        if new and has_answers and not known and new[0].casefold() != FIRST_ROUND:
            new.insert(0, FIRST_ROUND)
        return Study(self.folder, (*self.new_rounds, *new)) if new else self

    def save_rounds(self) -> None:
        if self.new_rounds:
            amend_registry(self.path_of(Round), Round, [{"round": n} for n in self.new_rounds])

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
        return self.models if kind is Model else self.arms if kind is Arm else self.quantities

    def entries(self, kind: type[Entry]) -> list[Any]:
        """Return a registry's rows as the warehouse gets them, with references to present ids."""
        if kind is Round:
            return [Round(round=name) for name in self.rounds]
        column = {Model: "predecessor_id", Arm: "baseline", Score: "model_id"}.get(kind)
        entries: list[Any] = (
            list(self.registry(kind).values()) if issubclass(kind, Renamable) else self.read(kind)
        )
        if column is None:
            return entries
        ids = {old.casefold(): new for old, new in self.ids[Arm if kind is Arm else Model].items()}
        return [
            entry.model_copy(update={column: ids.get(name.casefold(), name)})
            if (name := getattr(entry, column))
            else entry
            for entry in entries
        ]

    @cached_property
    def ids(self) -> dict[type[Renamable], dict[str, str]]:
        """For models, quantities and arms: the present id of each present or former one."""
        registries = {kind: self.registry(kind) for kind in RENAMABLE}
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

    def present_cell(self, arm: str, model_id: str, quantity_id: str) -> tuple[str, str, str]:
        """Return a stored cell's key as it is now spelled."""
        return (
            self.ids[Arm].get(arm, arm),
            self.ids[Model].get(model_id, model_id),
            self.ids[Quantity].get(quantity_id, quantity_id),
        )

    def quantities_named(self, name: str) -> list[str]:
        """Return the quantity with this id, or the members of the set of this name."""
        return [
            quantity_id
            for quantity_id, quantity in self.quantities.items()
            if self.ids[Quantity].get(name) == quantity_id
            or name.lower() in split_list((quantity.sets or "").lower())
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
        if path.exists():
            return read_registry(path, kind)
        if kind in (Model, Quantity):
            raise StudyError(f"{path} is missing. `beliefs init` writes an example of it.")
        return []

    @contextmanager
    def lock(self, job: str) -> Iterator[None]:
        """Wait until no other command is doing this job on the study."""
        with FileLock(self.scratch / f"{job}.lock"):
            yield

    def write_settings(self, settings: Settings) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        text = tomli_w.dumps(settings.model_dump(exclude_none=True, exclude_unset=True))
        self.path_of(Settings).write_text(text, encoding="utf-8")

    def check_is_new(self) -> None:
        """Refuse to start a study over files that it would replace."""
        for path in [self.path_of(Settings), *map(self.path_of, REGISTRIES)]:
            if path.exists():
                raise StudyError(f"{path} exists already. Choose another folder.")

    def _near_misses(self) -> Iterator[str]:
        """Name the files that look meant for the study, but that nothing reads."""
        if self.is_checkout or not self.folder.is_dir():
            return
        wanted = {path.stem: path for path in (*map(self.path_of, SEEDED), self.prompt_template)}
        for file in sorted(filter(Path.is_file, self.folder.iterdir())):
            stem, suffix = file.name.lower().partition(".")[0], file.suffix.lower()
            for name in difflib.get_close_matches(stem, wanted, 1, 0.9):
                meant = wanted[name]
                if not meant.exists() and suffix in (*WORKBOOKS, ".csv", ".tsv", ".txt", ".toml"):
                    fix = "save it as CSV" if suffix in WORKBOOKS else "rename it"
                    yield f"{file} is not read. If you meant it as {meant.name}, {fix}."
                elif suffix in WORKBOOKS and file.stat().st_mtime > meant.stat().st_mtime + 60:
                    yield f"{file} is newer than {meant.name}, but only the CSV file is read."

    def _check_references(self) -> None:
        def check(kind: type[Entry], owner: str, column: str, name: str, is_known: object) -> None:
            if not is_known:
                raise StudyError(
                    f"{self.path_of(kind)}, {owner}: {column} names {name!r}, which the study "
                    "does not have. Correct the spelling, or add it."
                )

        for model in self.models.values():
            if name := model.predecessor_id:
                check(Model, model.model_id, "predecessor_id", name, name in self.ids[Model])
        for kind in REGISTRIES:
            self.entries(kind)
        if self.arms[MAIN_ARM].is_excluded:
            raise StudyError(f"{self.path_of(Arm)}: the arm {MAIN_ARM} cannot be excluded.")
        for arm in self.arms.values():
            check(Arm, arm.arm, "baseline", arm.baseline, arm.baseline in [*self.ids[Arm], "none"])
            for name in split_list(arm.models):
                check(Arm, arm.arm, "models", name, name in self.ids[Model])
            for name in split_list(arm.quantities):
                check(Arm, arm.arm, "quantities", name, self.quantities_named(name))
        if name := self.settings.score_release:
            releases = {score.release for score in self.read(Score)}
            check(Settings, "settings", "score_release", name, name in releases)


def template_hash(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()[:16]


def _paper_path(kind: type[Entry]) -> Path:
    return PACKAGE / "seeds" / f"{kind.registry}.csv"


def paper_registry(kind: type[E]) -> list[E]:
    return read_registry(_paper_path(kind), kind)
