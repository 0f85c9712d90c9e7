"""The layout of the paper's archive: which folders of which commits hold which arm."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM

REPOSITORY = "https://github.com/PolicyEngine/llm-econ-beliefs"
MANIFEST = "failure-manifest.csv"
FILES = ("runs.jsonl", "requests.jsonl", "failed-runs-archive.jsonl")
_TABLES = "paper/tables"


@dataclass(frozen=True)
class Folder:
    """A pattern below `results/` in one commit. A copy of the archive has a folder per commit."""

    commit: str
    folder: str
    arm: str


with Path(__file__).with_name("archive_folders.csv").open(encoding="utf-8") as _file:
    FOLDERS = [Folder(**row) for row in csv.DictReader(_file)]
COMMITS = list(dict.fromkeys(folder.commit for folder in FOLDERS))
_PUBLISHED = next(folder.commit for folder in FOLDERS if folder.arm == MAIN_ARM)


def short(commit: str) -> str:
    return commit[:7]


def wanted_paths(commit: str) -> list[str]:
    """Return the patterns of the data files in a commit. Nothing else is ever read."""
    patterns = [
        # Of the superseded wording, only the runs belong to the study.
        f"results/{each.folder}/{'runs' if each.arm == 'original-wording' else '*'}.jsonl"
        for each in FOLDERS
        if each.commit == commit
    ]
    if commit == _PUBLISHED:
        patterns += [f"results/{MANIFEST}", f"{_TABLES}/*.csv"]
    return patterns


def raw_files(archive: Path) -> list[Path]:
    """Return the files to import from a copy of the archive."""
    files = [
        file
        for commit in COMMITS
        for pattern in wanted_paths(commit)
        if not pattern.startswith(_TABLES)
        for file in sorted((archive / short(commit)).glob(pattern))
    ]
    if not files or not any(published_tables(archive).glob("*.csv")):
        raise StudyError(
            f"{archive} is not a copy of the study's archive. It should hold a folder for each "
            f"commit ({', '.join(map(short, COMMITS))}), with results/ and {_TABLES}/ inside."
        )
    return files


def published_tables(archive: Path) -> Path:
    return archive / short(_PUBLISHED) / _TABLES


def arm_of(folder: Path, registered: Iterable[str]) -> str:
    """Tell an arm from its folder, since the lines themselves do not say."""
    for each in FOLDERS:
        is_only_here = each.arm == "original-wording"  # elsewhere these names are the main arm
        prefix = f"{short(each.commit)}*/results/" if is_only_here else ""
        if folder.match(prefix + each.folder):
            return each.arm
    spellings = {"fulltools": "tools"} | {each.arm: each.arm for each in FOLDERS}
    spellings |= {arm: arm for arm in registered}
    for spelling in sorted(spellings, key=len, reverse=True):
        if re.search(rf"-{re.escape(spelling)}(-ablation)?(-batch)?\d+(-v\d+)?$", folder.name):
            return spellings[spelling]
    return MAIN_ARM
