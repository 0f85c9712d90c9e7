"""Open a study's folder, or start one."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import tomli_w

from warehouse.errors import StudyError
from warehouse.study.checks import check_references, near_misses, own_kinds, unread_cells
from warehouse.study.contents import StudyContents, paper_registry
from warehouse.study.factors import FIRST_ROUND
from warehouse.study.forms import check_forms
from warehouse.study.history import ROUND
from warehouse.study.paths import PACKAGE, paper_path
from warehouse.study.registries import REGISTRIES, Model, Quantity, Round, Settings
from warehouse.study.registry_files import amend_registry, validate, write_registry
from warehouse.terminal import plain, warn


@dataclass(frozen=True)
class StudyFolder(StudyContents):
    """A folder of registries and settings, with its database and its exports."""

    @classmethod
    def open(cls, folder: Path, say: Callable[[str], None] = warn) -> "StudyFolder":
        """Return the study in a folder, having validated every file of it."""
        study = cls(folder)
        for message in near_misses(study):
            say(message)
        if not study.exists:
            raise StudyError(
                f"{folder.resolve()} is not a study: it has no models.csv. Name one with --study, "
                "or start one with `beliefs init`, `beliefs reproduce` or `beliefs demo`."
            )
        check_references(study)
        check_forms(study)
        for message in (*own_kinds(study), *unread_cells(study)):
            say(message)
        return study

    @classmethod
    def copy_paper(cls, folder: Path) -> "StudyFolder":
        """Start a study from the paper's registries."""
        study = cls(folder)
        study.check_is_new()
        study.write_settings(paper_registry(Settings)[0])
        for kind in reversed(REGISTRIES):  # models.csv marks a study, so it comes last
            shutil.copyfile(paper_path(kind), study.path_of(kind))
        return study

    @classmethod
    def copy_example(cls, folder: Path) -> "StudyFolder":
        """Start a study from the small example, titled after its folder."""
        study = cls(folder)
        study.check_is_new()
        study.write_settings(Settings(title=plain(folder.resolve().name), runs=Settings().runs))
        for kind in (Quantity, Model):
            shutil.copyfile(
                PACKAGE / "study/example" / study.path_of(kind).name, study.path_of(kind)
            )
        return study

    @classmethod
    def start_empty(cls, folder: Path) -> "StudyFolder":
        """Start a study whose registries have no rows yet, keeping the files that are there."""
        folder.mkdir(parents=True, exist_ok=True)
        for kind in (Quantity, Model):
            if not (path := cls(folder).path_of(kind)).exists():
                write_registry(path, kind, [])
        return cls.open(folder)

    def with_rounds(self, names: Sequence[str], has_answers: bool) -> "StudyFolder":
        """Return the study as it would be with these rounds. Nothing is written yet."""
        new = [
            validate(Round, {"round": n}, "A round").round
            for n in names
            if not self.design.levels.find(ROUND, n)
        ]
        if new and has_answers and not self.rounds and new[0].casefold() != FIRST_ROUND:
            new.insert(0, FIRST_ROUND)
        return replace(self, new_rounds=(*self.new_rounds, *new)) if new else self

    def save_rounds(self) -> None:
        if self.new_rounds:
            amend_registry(self.path_of(Round), Round, [{"round": n} for n in self.new_rounds])

    def write_settings(self, settings: Settings) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        text = tomli_w.dumps(settings.model_dump(exclude_none=True, exclude_unset=True))
        self.path_of(Settings).write_text(text, encoding="utf-8")

    def check_is_new(self) -> None:
        """Refuse to start a study over files that it would replace."""
        for path in [self.path_of(Settings), *map(self.path_of, REGISTRIES)]:
            if path.exists():
                raise StudyError(f"{path} exists already. Choose another folder.")
