"""Run dbt for a study. No other module invokes dbt.

dbt works on a copy of the project inside the study, seeded with clean copies of the registries.
Pointing it at the study's own files would fail on spreadsheet dialects, and an absolute
`seed-paths` makes dbt overwrite them.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from warehouse.database import connect
from warehouse.errors import StudyError
from warehouse.registries import Settings
from warehouse.study import PACKAGE, REGISTRIES, Study, write_registry


def build(
    study: Study,
    reading: str | None = None,
    dbt_arguments: Sequence[str] = (),
    aside: Study | None = None,
) -> None:
    """Run `dbt build`, or the dbt command that the arguments start with.

    dbt's progress is shown only when it is given arguments. It runs in a process of its own,
    because in this one it would keep the database locked. With `aside`, it works quietly on the
    database and exports in that folder instead of the study's.
    """
    arguments = list(dbt_arguments) or ["--quiet"]
    if arguments[0].startswith("-"):
        arguments.insert(0, "build")
    place = aside or study
    try:
        with FileLock(place.scratch / "build.lock", timeout=0):
            connect(place.database).close()
            project = str(_stage_project(study, place.scratch / "dbt").resolve())
            environment = {
                "DBT_PROJECT_DIR": project,
                "DBT_PROFILES_DIR": project,
                "BELIEFS_READING": reading or "",
            }
            result = subprocess.run(
                [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli()", *arguments],
                cwd=place.folder,
                stdout=subprocess.PIPE if aside else None,
                text=True,
                env=os.environ | environment,
            )
    except Timeout:
        raise StudyError("This study is being built already. Wait for that to end.") from None
    if result.returncode:
        print(result.stdout or "", end="")
        raise StudyError("dbt failed, for the reasons above. The raw data are untouched.")


def _stage_project(study: Study, project: Path) -> Path:
    source = study.folder / "warehouse" if study.is_checkout else PACKAGE
    shutil.rmtree(project / "warehouse", ignore_errors=True)
    for part in ("macros", "models", "seeds", "tests"):
        _copy_files(source / part, project / "warehouse" / part)
    for folder in study.own_dbt_folders:
        _copy_files(folder, project / "warehouse" / folder.name / "own")
    for name in ("dbt_project.yml", "profiles.yml"):  # a wheel holds these inside the package
        home = source if (source / name).exists() else source.parent
        shutil.copyfile(home / name, project / name)

    seeds = project / "warehouse/seeds"
    write_registry(seeds / "settings.csv", Settings, [study.settings])
    for kind in REGISTRIES:
        write_registry(seeds / f"{kind.registry}.csv", kind, study.read(kind))
    return project


def _copy_files(source: Path, target: Path) -> None:
    """Copy a tree without its permissions, which are read-only in some installations."""
    for file in filter(Path.is_file, source.rglob("*")):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
