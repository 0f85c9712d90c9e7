"""Stored studies: those of earlier formats, and any as a build would see it."""

import shutil

import duckdb

from ingest.storage.opening import open_copy
from tests.support import ROOT
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history


def of_format(number, parent):
    """Copy the study that an earlier release stored, and make its database."""
    study = shutil.copytree(ROOT / f"tests/format_{number}", parent / f"format_{number}")
    with duckdb.connect(study / "beliefs.duckdb") as connection:
        connection.execute((study / "database.sql").read_text())
    return study


def as_stored(folder):
    study = StudyFolder.open(folder)
    with open_copy(study) as connection:
        return study.with_history(read_history(connection))


def truths(folder):
    return {key: each.true_value for key, each in as_stored(folder).quantities.items()}
