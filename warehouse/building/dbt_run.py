"""Run dbt for a study. No other module invokes dbt.

dbt works on a copy of the project inside the study, joined by the study's own dbt files. It must
not be pointed at the study's folder: given an absolute `seed-paths`, dbt overwrites the seeds.
"""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from warehouse.building import needs
from warehouse.building.dbt_process import TEMPLATES
from warehouse.building.paper_tier import has_paper_tier
from warehouse.building.project import project_files, project_hash
from warehouse.building.stamps import exported
from warehouse.database import connect
from warehouse.errors import StudyError
from warehouse.files import check_free, replacing
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history

_WITH_OWN_FILES = ["--log-level-file=warn"]  # the log has the warnings of their tests
# For a study with no dbt files of its own. Our unit tests check our SQL on invented rows, which
# says nothing about a study. The exporter lists what the warnings would, and no manifest is read.
_NO_EXTRAS = [
    "--exclude-resource-type=unit_test",
    "--exclude=config.severity:warn",
    "--no-write-json",
    "--log-level-file=none",
]
_CORE = ["--select=+tag:core", "--indirect-selection=cautious"]  # --selector would undo --exclude
_PARSE = "target/partial_parse.msgpack"


def build(
    study: StudyFolder,
    reading: str | None = None,
    dbt_arguments: Sequence[str] = (),
    aside: StudyFolder | None = None,
    is_quick: bool = False,
    is_quiet: bool = False,
) -> None:
    """Run `dbt build`, or the dbt command that the arguments start with.

    Unless dbt is given arguments, it shows only how far it has come. It runs in a process of its
    own, because in this one it would keep the database locked. With `aside`, it works quietly on
    the database and exports in that folder instead of the study's.
    """
    quietly = ["--quiet", *(_WITH_OWN_FILES if study.own_dbt_folders else _NO_EXTRAS)]
    arguments = list(dbt_arguments) or quietly
    if arguments[0].startswith("-"):
        arguments.insert(0, "build")
    if is_quick:
        arguments += _CORE
    place = aside or study
    project = (place.scratch / "dbt").resolve()
    # The user's own settings for dbt are meant for other projects, and could lead into one.
    environment = {name: text for name, text in os.environ.items() if not name.startswith("DBT_")}
    environment |= {
        "DBT_PROJECT_DIR": str(project),
        "DBT_PROFILES_DIR": str(project),
        "BELIEFS_STUDY": str(study.folder.resolve()),
        "BELIEFS_READING": reading or "",
        "BELIEFS_PAPER_TIER": "yes" if has_paper_tier(study) else "no",
        "PYTHONIOENCODING": "utf-8",
        "OPENBLAS_NUM_THREADS": "1",  # our matrices are small, and waiting threads spin
    }
    # Parsing takes seconds, so a study starts from that of any other.
    shared_parse = user_cache_path("beliefs") / "parses" / project_hash(study)
    empty_tables = shared_parse.with_suffix(".json")
    if not study.own_dbt_folders:
        environment[TEMPLATES] = str(shared_parse.with_suffix(".jinja"))
    is_ours_alone = not (dbt_arguments or study.own_dbt_folders)
    try:
        with FileLock(place.scratch / "build.lock", timeout=0):
            with connect(place.database) as connection:
                if arguments[0] == "build":
                    check_free(place.exports / name for name in exported(connection, is_quick))
                tags = []
                if is_ours_alone and not is_quick and empty_tables.exists():
                    tags = needs.lacking(study.with_history(read_history(connection)), connection)
            if tags:  # "cautious" keeps the tests that also read other dbt models
                arguments.append("--indirect-selection=cautious")
                arguments += [f"--exclude=tag:{tag}" for tag in tags]
            environment |= {needs.LACKING: " ".join(tags), needs.EMPTY_TABLES: str(empty_tables)}
            _stage_project(study, project)
            _copy_once(shared_parse, project / _PARSE)
            result = subprocess.run(
                [sys.executable, "-P", "-m", "warehouse.building.dbt_process", *arguments],
                cwd=place.folder,
                stdout=subprocess.PIPE if aside or is_quiet else None,
                encoding="utf-8",
                env=environment,
            )
            if is_ours_alone and not result.returncode:
                _copy_once(project / _PARSE, shared_parse)
                if not (is_quick or empty_tables.exists()):
                    with connect(place.database) as connection:
                        statements = needs.statements(connection)
                    (project / "tables.json").write_text(statements, encoding="utf-8")
                    _copy_once(project / "tables.json", empty_tables)
    except Timeout:
        raise StudyError("This study is being built already. Wait for that to end.") from None
    if result.returncode:
        print(result.stdout or "", end="", file=sys.stderr)
        raise StudyError("dbt failed, for the reasons above. The raw data are untouched.")


def _stage_project(study: StudyFolder, project: Path) -> None:
    shutil.rmtree(project / "warehouse", ignore_errors=True)
    for path, content in project_files(study).items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(content)


def _copy_once(source: Path, target: Path) -> None:
    """Copy a file in one step, unless it is there. Failing to costs time and nothing else."""
    with contextlib.suppress(OSError):
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as draft:
                shutil.copyfile(source, draft)
