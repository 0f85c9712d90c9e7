"""`beliefs diff --readings`: compare the tables of the two readings."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from beliefs.diff import describe_folders
from beliefs.marts import check_database
from ingest.storage.opening import open_store, snapshot
from warehouse.building import stamps
from warehouse.building.dbt_run import build
from warehouse.building.paper_tier import check_has_readings
from warehouse.study.folder import StudyFolder


def describe_readings(study: StudyFolder, note: Callable[[str], None]) -> Iterator[str]:
    """Compare the readings, on a copy, so that the study's marts and exports stay as they are."""
    check_has_readings(study)
    check_database(study)
    with tempfile.TemporaryDirectory() as folder:
        aside = StudyFolder(Path(folder))
        snapshot(study.database, aside.folder)
        for reading in ("published", "corrected"):
            if not _copy_if_current(study, aside, reading):
                note(f"Building the {reading} reading...")
                build(study, reading, aside=aside)
                aside.exports.rename(aside.folder / reading)
        yield "First: published. Second: corrected."
        yield from describe_folders(aside.folder / "published", aside.folder / "corrected")


def _copy_if_current(study: StudyFolder, aside: StudyFolder, reading: str) -> bool:
    """Take the study's own exports for a reading, if a build would write them again."""
    with open_store(aside.database) as connection:
        if study.own_dbt_folders or not stamps.is_current(study, connection, reading, False):
            return False
        names = stamps.exported(connection, is_quick=False)
    (aside.folder / reading).mkdir()
    for name in names:
        shutil.copyfile(study.exports / name, aside.folder / reading / name)
    return True
