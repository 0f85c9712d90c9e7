"""`beliefs verify`: rebuild a package's tables from its raw replies, and compare."""

import filecmp
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

from beliefs.diff import compare_tables, describe_table
from ingest.readers.package import open_package
from warehouse.building.dbt_run import build
from warehouse.errors import StudyError
from warehouse.exporting.exporter import INDEX
from warehouse.terminal import plain, some


def verify(path: Path, is_trusted: bool, say: Callable[[str], None]) -> None:
    """Fail unless the package's tables are exactly those that its replies give."""
    with tempfile.TemporaryDirectory() as folder, open_package(path) as package:
        say(f"All {len(package.names) - 1:,} files have the hashes that the package lists.")
        study = package.unpack(Path(folder, "study"), is_trusted, say)
        package.extract_exports(packed := Path(folder, "packed"))
        suffixes, made_by = [".csv", ".md", ".tex"], package.manifest.beliefs_version
        if made_by != version("beliefs"):
            suffixes = suffixes[:1]
            say(
                plain(f"beliefs {made_by} made it, so only the CSV form of each table is compared.")
            )
        say(
            f"Rebuilding its {'synthetic ' * study.settings.is_synthetic}tables from the replies..."
        )
        build(study, package.manifest.reading, is_quiet=True)
        names = {file.stem for side in (packed, study.exports) for file in side.glob("*.csv")}
        faults = {
            name: list(_differences(name, suffixes, packed, study.exports))
            for name in sorted(names - {Path(INDEX).stem})
        }
    n_identical = sum(not lines for lines in faults.values())
    summary = f"{n_identical} of {len(faults)} tables are identical."
    if n_identical < len(faults) or not faults:
        details = [line for lines in faults.values() for line in lines]
        raise StudyError(plain("\n".join([summary, *details])))
    say(summary)


def _differences(name: str, suffixes: list[str], packed: Path, rebuilt: Path) -> Iterator[str]:
    """Describe the first form in which a table differs."""
    for suffix in suffixes:
        first, second = packed / f"{name}{suffix}", rebuilt / f"{name}{suffix}"
        if not (first.exists() and second.exists()):
            yield f"{first.name} {'was not rebuilt' if first.exists() else 'was not packed'}."
            return
        if not filecmp.cmp(first, second, shallow=False):
            yield f"{first.name} differs (the first is the package's, and the second is rebuilt)."
            if suffix == ".csv":
                lines = list(describe_table(compare_tables(first, second)))
                yield from (f"  {line}" for line in some(lines, 5))
            return
