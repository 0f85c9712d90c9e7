"""Where a study's files are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from warehouse.errors import StudyError
from warehouse.study.registries import Entry, Model

PACKAGE = Path(__file__).parents[1]
DBT_FOLDERS = ("macros", "models", "seeds", "tests")


@dataclass(frozen=True)
class StudyPaths:
    """The places in a study's folder. Nothing here reads a file."""

    folder: Path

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
    def event_template(self) -> Path:
        return self.folder / "event_prompt.txt"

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

    @contextmanager
    def lock(self, job: str) -> Iterator[None]:
        """Wait until no other command is doing this job on the study."""
        with FileLock(self.scratch / f"{job}.lock"):
            yield


def paper_path(kind: type[Entry]) -> Path:
    return PACKAGE / "seeds" / f"{kind.registry}.csv"
