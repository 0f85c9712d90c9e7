"""`beliefs diff --readings`: build both readings aside, and compare them."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from beliefs.diff import describe_folders
from beliefs.marts import check_database
from warehouse.build import build
from warehouse.database import connect
from warehouse.study import Study


def describe_readings(study: Study, note: Callable[[str], None]) -> Iterator[str]:
    """Work on a copy of the database, so that the study's marts and exports stay as they are."""
    check_database(study)
    with tempfile.TemporaryDirectory() as folder:
        aside = Study(Path(folder))
        with connect(study.database, read_only=True):  # keeps writers out while copying
            for file in study.folder.glob(f"{study.database.name}*"):
                if file.suffix in (".duckdb", ".wal"):
                    shutil.copyfile(file, aside.folder / file.name)
        for reading in ("published", "corrected"):
            note(f"Building the {reading} reading...")
            build(study, reading, aside=aside)
            aside.exports.rename(aside.folder / reading)
        yield "First: published. Second: corrected."
        yield from describe_folders(aside.folder / "published", aside.folder / "corrected")
