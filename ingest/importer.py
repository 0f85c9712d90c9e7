"""`beliefs import`: find the files, pick a reader for each, and load them together."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ingest import archive
from ingest.answers_table import read_answers
from ingest.jsonl import read_jsonl, read_manifest
from ingest.loader import Report, Source, load
from ingest.opening import open_store
from ingest.secrets import Masker
from warehouse.errors import StudyError
from warehouse.registries import Model, Quantity, check_id
from warehouse.study import Study

_MOST_LISTED = 20
_TABLES = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".xlsx", ".xls", ".ods")


def import_paths(
    study: Study,
    paths: Sequence[Path],
    say: Callable[[str], None],
    arm: str | None = None,
    register: bool = False,
) -> None:
    """Import files and folders. Bad lines raise at the end, when the good ones are in."""
    try:
        arm = arm if arm is None else check_id(arm.strip())
    except ValueError as error:
        raise StudyError(f"--arm {error}.") from None
    masker = Masker(model.api_key_env for model in study.models.values())
    sources = [_source(study, file, arm, masker, say) for path in paths for file in _files(path)]
    for source in sources:
        if source.origin == "table" and not register:
            _check_registered(study, source)

    with open_store(study.database) as connection:
        report = load(connection, sources)
    say(_summary(report))
    new = _unregistered(study, report.cells)
    if register and any(new):
        study.append(Model, [{"model_id": key, "litellm_model": "none"} for key in new[0]])
        study.append(
            Quantity, [{"quantity_id": k, "name": k, "definition": "none"} for k in new[1]]
        )
        say(f"Registered {len(new[0]):,} models and {len(new[1]):,} quantities.")
    elif any(new):
        say(f"Warning: {_describe(new)}. Add them before building, or import with --register.")
    if bad := report.bad_lines:
        heading = (
            f"{len(bad):,} bad line(s), kept in raw.rejected_lines. The good lines are loaded; "
            "mend these and import the file again."
        )
        raise StudyError("\n  ".join([heading, *_some(bad)]))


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


def _source(
    study: Study, file: Path, arm: str | None, masker: Masker, say: Callable[[str], None]
) -> Source:
    def arm_of(folder: Path | str) -> str:
        return arm or archive.arm_of(Path(folder), study.arms)

    if file.name == archive.MANIFEST:
        return Source(str(file), "archive", read_manifest(file, arm_of))
    if file.suffix.lower() in _TABLES:
        return Source(str(file), "table", read_answers(file, study, arm, masker, say))
    return Source(str(file), "archive", read_jsonl(file, arm_of(file.parent), masker))


def _check_registered(study: Study, source: Source) -> None:
    for line in source.lines:
        if any(_unregistered(study, [line.cell])):
            new = _unregistered(study, [each.cell for each in source.lines])
            raise StudyError(
                f"{source.name}, from line {line.number}: {_describe(new)}. Nothing was "
                "imported. Correct the ids, or add them with --register."
            )


def _unregistered(study: Study, cells: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    distinct = dict.fromkeys(cells)
    return (
        list({key: None for key, _ in distinct if key not in study.models}),
        list({key: None for _, key in distinct if key not in study.quantities}),
    )


def _describe(new: tuple[list[str], list[str]]) -> str:
    registries = zip(("models.csv", "quantities.csv"), new, strict=True)
    return "; ".join(f"{name} lacks {', '.join(_some(ids))}" for name, ids in registries if ids)


def _some(items: list[str]) -> list[str]:
    n_more = len(items) - _MOST_LISTED
    return items[:_MOST_LISTED] + [f"and {n_more:,} more"] * (n_more > 0)


def _summary(report: Report) -> str:
    known = f" {report.n_known:,} lines were stored already." if report.n_known else ""
    if not report.added:
        return f"Nothing new to import.{known}"
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in report.added.most_common())
    return f"Imported {counts} (arms: {', '.join(sorted(report.arms))}).{known}"
