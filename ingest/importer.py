"""`beliefs import`: find the files, pick a reader for each, and load them together."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ingest import archive
from ingest.jsonl import read_jsonl, read_manifest
from ingest.loader import Report, Source, load
from ingest.opening import open_store
from ingest.secrets import Masker
from ingest.store import Connection
from warehouse.errors import StudyError
from warehouse.study import Study

_MOST_LISTED = 20


def import_paths(study: Study, paths: Sequence[Path], arm: str | None = None) -> Iterator[str]:
    """Import files and folders, yielding the lines of a report. Bad lines raise at the end."""
    if arm is not None and not (arm.strip() and arm.isprintable()):
        raise StudyError("--arm needs a name, on one line.")
    masker = Masker(model.api_key_env for model in study.models.values())
    sources = [_source(study, file, arm, masker) for path in paths for file in _files(path)]
    with open_store(study.database) as connection:
        report = load(connection, sources)
        warnings = list(_unregistered(connection, study))
    yield _summary(report)
    yield from warnings
    if bad := report.bad_lines:
        more = [f"and {len(bad) - _MOST_LISTED:,} more"] if len(bad) > _MOST_LISTED else []
        heading = (
            f"{len(bad):,} bad line(s), kept in raw.rejected_lines. The good lines are loaded; "
            "mend these and import the file again."
        )
        raise StudyError("\n  ".join([heading, *bad[:_MOST_LISTED], *more]))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path.resolve()]
    files = [
        file
        for file in sorted(path.resolve().rglob("*"))
        if file.suffix.lower() == ".jsonl" or file.name == archive.MANIFEST
        if file.is_file() and not file.name.startswith(".")
    ]
    if not files:
        raise StudyError(f"{path} holds no .jsonl files. Give a results folder, or a file.")
    return files


def _source(study: Study, file: Path, arm: str | None, masker: Masker) -> Source:
    def arm_of(folder: Path | str) -> str:
        return arm or archive.arm_of(Path(folder), study.arms)

    if file.name == archive.MANIFEST:
        return Source(str(file), "archive", read_manifest(file, arm_of))
    return Source(str(file), "archive", read_jsonl(file, arm_of(file.parent), masker))


def _summary(report: Report) -> str:
    known = f" {report.n_known:,} lines were stored already." if report.n_known else ""
    if not report.added:
        return f"Nothing new to import.{known}"
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in report.added.most_common())
    return f"Imported {counts} (arms: {', '.join(sorted(report.arms))}).{known}"


def _unregistered(connection: Connection, study: Study) -> Iterator[str]:
    for column, registry, registered in (
        ("model_id", "models.csv", study.models),
        ("quantity_id", "quantities.csv", study.quantities),
    ):
        stored = connection.sql(
            f"select distinct {column} from raw.responses "
            "semi join raw.active_imports using (import_id) order by all"
        )
        if missing := [name for (name,) in stored.fetchall() if name not in registered]:
            names = ", ".join(missing[:_MOST_LISTED])
            yield f"Warning: not registered, so add to {registry} before building: {names}"
