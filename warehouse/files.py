"""Files on a desktop, where other programs hold them open and leave their own beside them."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from warehouse.errors import StudyError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which then takes the file's place in one step, or not at all.

    The file keeps its permissions, and a link to it stays a link.
    """
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    try:
        yield draft
        if target.exists() and target.stat().st_nlink > 1:
            shutil.copyfile(draft, target)  # renaming would part it from its other names
            return
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete the drafts that a killed process left. Nobody else may be writing to the folder."""
    for draft in folder.glob(".*.draft"):
        draft.unlink()


def check_free(paths: Iterable[Path]) -> None:
    """Stop before anything is changed, if one of these files could not be replaced.

    Windows renames no file that Excel has open, even to its own name. Elsewhere that does nothing.
    """
    for path in filter(Path.is_file, paths):
        try:
            path.replace(path)
        except PermissionError as error:
            raise explain(error) from None


def explain(error: OSError) -> StudyError:
    """Name the file, which for a replacement is its target, and the likely fix."""
    file = error.filename2 or error.filename
    cause = f"{error.strerror or error}".rstrip(".")
    fix = "Mend that"
    if isinstance(error, PermissionError):
        fix = "If a program such as Excel has it open, close that. Otherwise check its permissions,"
    return StudyError(f"{f'{file}: ' if file else ''}{cause}. {fix} and run again.")


def is_litter(path: PurePath) -> bool:
    """Whether a system or an editor made this file for itself. Give a path inside the study.

    >>> [is_litter(PurePath(p)) for p in ("a/.DS_Store", "._x.sql", "~$x.csv", "a/x.sql")]
    [True, True, True, False]
    """
    return (
        any(part.startswith((".", "~$")) or part == "__pycache__" for part in path.parts)
        or path.name.lower() in ("thumbs.db", "desktop.ini", "icon\r")
        or path.name.endswith("~")
    )
