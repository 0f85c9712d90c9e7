"""`beliefs import`: find the files, pick a reader for each, and load them together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest import merging
from ingest.readers import archive, hub
from ingest.readers.answers_table import AnswersTable, Facts, read_headings, spellers_of
from ingest.readers.jsonl import read_jsonl, read_manifest
from ingest.readers.package import is_package as is_package
from ingest.readers.package import open_package
from ingest.readers.placement import Placement, in_natural_order
from ingest.readers.table_lines import survey, to_lines
from ingest.storage.conflicts import refuse_conflicts
from ingest.storage.descriptions import note_descriptions
from ingest.storage.design_notes import note_design
from ingest.storage.loader import Place, Report, Source, load
from ingest.storage.opening import open_store, open_study
from ingest.storage.secrets import Masker
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history
from warehouse.study.registries import Model, Quantity, Renamable, check_id
from warehouse.study.registry_files import amend_registry, to_cells
from warehouse.study.texts import WORKBOOKS
from warehouse.terminal import some

_TABLES = (".csv", ".tsv", ".txt", ".gz", ".parquet", *WORKBOOKS)
Say = Callable[[str], None]
NewIds = dict[type[Renamable], list[str]]


@dataclass(frozen=True)
class Options:
    arm: str | None = None
    register: bool = False
    columns: Sequence[str] = ()  # each as OURS=THEIRS
    round: str | None = None


def import_paths(study: StudyFolder, paths: Sequence[Path], say: Say, options: Options) -> None:
    """Import files, folders, packages and copies of the study."""
    copies = [
        path
        for path in paths
        if is_package(path) or (merging.is_study(path) and not path.samefile(study.folder))
    ]
    for copy in copies:
        if options.arm or options.columns or options.round:
            raise StudyError(
                f"{copy} is a study, to which --arm, --round and --column do not apply."
            )
        with _open_other(copy, say) as other:
            merging.merge(study, other, copy, options.register, say)
        study = StudyFolder(study.folder)  # its registries may have grown
    if files := [path for path in paths if path not in copies]:
        _import_files(study, files, say, options)


def start_from_package(folder: Path, path: Path, is_trusted: bool, say: Say) -> None:
    with open_package(path) as package:
        study = package.unpack(folder, is_trusted, say)
    say(f"Started the study in {folder.resolve()} from {path}. Next, run `beliefs build` there.")
    merging.point_out_destinations(study.models.values(), say)


@contextmanager
def _open_other(path: Path, say: Say) -> Iterator[StudyFolder]:
    """Merging adds answers and rows of registries, and never dbt files."""
    if not is_package(path):
        yield StudyFolder.open(path)
        return
    with TemporaryDirectory() as folder, open_package(path) as package:
        if package.dbt_files:
            say(f"{path} has dbt files of its own, which a merge does not copy.")
        yield package.unpack(Path(folder), is_trusted=False, say=lambda line: None)


def _import_files(study: StudyFolder, paths: Sequence[Path], say: Say, options: Options) -> None:
    """Bad lines raise at the end, when the good ones are in."""
    try:
        arm = options.arm if options.arm is None else check_id(options.arm.strip())
    except ValueError as error:
        raise StudyError(f"--arm {error}.") from None
    if study.database.exists() or study.spool.exists():
        with open_study(study) as connection:
            study = study.with_history(read_history(connection))
    masker, spellers, headings = (
        Masker.of(study),
        spellers_of(study),
        read_headings(options.columns),
    )
    tables: list[AnswersTable] = []
    files, placement = [], Placement(study, arm, options.round)
    for path in paths:
        if hub.is_hub(path):
            tables += hub.read_hub(path, spellers, placement, say)
            continue
        for file in _files(path):
            if file.suffix.lower() in _TABLES and file.name != archive.MANIFEST:
                tables.append(AnswersTable(file, spellers, placement, headings))
            else:
                files.append(file)
    study = _with_rounds(study, tables, options)
    placement = replace(placement, study=study)
    for table in tables:
        table.placement = placement
    sources = [_archive_source(file, placement, masker) for file in files]
    facts = _check_tables(study, tables, options.register, say)
    sources += [Source(str(table.path), "table", to_lines(table, masker)) for table in tables]

    with open_store(study.database) as connection:
        check = partial(refuse_conflicts, connection, study)
        report = load(connection, sources, check, study.design.arm_of)
        say(_summary(report))
        study.save_rounds()
        if study.new_rounds:
            say(f"The study's rounds are now, in order: {', '.join(study.rounds)}.")
        new = _unregistered(study, report.cells)
        if options.register:
            _register(study, new, facts, say)
        elif any(new.values()):
            say(f"Warning: {_describe(new)}. Add them before building, or import with --register.")
        study = StudyFolder(study.folder)  # its registries may have grown
        note_design(connection, study)
        note_descriptions(connection, study)
    if bad := report.bad_lines:
        heading = (
            f"{len(bad):,} bad line(s), kept in raw.rejected_lines. The good lines are loaded; "
            "mend these and import the file again."
        )
        raise StudyError("\n  ".join([heading, *some(bad)]))


def _files(path: Path) -> list[Path]:
    if path.suffix == ".spool":
        raise StudyError(f"{path} is part of a study. Import that study's folder instead.")
    if not path.is_dir():
        return [path.resolve()]
    files = [
        file
        for file in sorted(path.resolve().rglob("*"))
        if file.suffix.lower() == ".jsonl" or file.name == archive.MANIFEST
        if file.is_file() and not file.name.startswith(".")
    ]
    if not files:
        raise StudyError(
            f"{path} holds no .jsonl files. Give a file, or a folder of results, of a hub or of "
            "another copy of the study."
        )
    return files


def _with_rounds(study: StudyFolder, tables: list[AnswersTable], options: Options) -> StudyFolder:
    """Add the round that the command names, or with --register those that the tables name."""
    named = [name for table in tables for name in table.rounds()]
    names = [options.round] if options.round else in_natural_order(named)
    if not names:
        return study
    opened = study.with_rounds(names, has_answers=bool(study.history.conditions))
    if opened.new_rounds and not (options.round or options.register):
        raise StudyError(
            f"The column round has {', '.join(some(opened.new_rounds[-len(names) :]))}, which "
            "rounds.csv lacks. Nothing was imported. Add the rounds with --register."
        )
    return opened


def _archive_source(file: Path, placement: Placement, masker: Masker) -> Source:
    def place_of(folder: Path | str) -> Place:
        try:
            return placement.place(archive.arm_of(Path(folder), placement.study.arms), {})
        except ValueError as error:
            raise StudyError(f"{file}: {error}.") from None

    if file.name == archive.MANIFEST:
        return Source(str(file), "archive", read_manifest(file, place_of))
    return Source(str(file), "archive", read_jsonl(file, place_of(file.parent), masker))


def _check_tables(
    study: StudyFolder, tables: list[AnswersTable], register: bool, say: Say
) -> Facts:
    facts: Facts = {Model: {}, Quantity: {}}
    for table in tables:
        first_lines = survey(table, say)
        if not register and any((new := _unregistered(study, first_lines)).values()):
            line = min(
                n for c, n in first_lines.items() if c[0] in new[Model] or c[1] in new[Quantity]
            )
            raise StudyError(
                f"{table.path}, from line {line}: {_describe(new)}. Nothing was imported. Correct "
                "the ids, or add them with --register."
            )
        for kind, found in table.facts().items() if register else ():
            for key, cells in found.items():
                facts[kind][key] = cells | facts[kind].get(key, {})
    if not register and any("true_value" in table.sheet.columns for table in tables):
        say("The column true_value reaches quantities.csv only with --register.")
    return facts


def _register(study: StudyFolder, new: NewIds, facts: Facts, say: Say) -> None:
    """Add the new ids, and fill in cells that are empty. What the user wrote is never replaced."""
    n_filled, kept = 0, []
    for kind, ids in new.items():
        rows = {
            key: {kind.key[0]: key} | ({"name": key} if kind is Quantity else {}) for key in ids
        }
        for stored, cells in facts[kind].items():
            if stored in rows:
                rows[stored] |= cells
                continue
            key = study.ids[kind][stored]
            written = to_cells(study.registry(kind)[key])
            if blank := {name: text for name, text in cells.items() if name not in written}:
                rows[key] = {kind.key[0]: key} | blank
                n_filled += len(blank)
            if (truth := cells.get("true_value")) and written.get("true_value", truth) != truth:
                kept.append(f"{key} ({written['true_value']}, not {truth})")
        if rows:
            amend_registry(study.path_of(kind), kind, list(rows.values()))
    if any(new.values()):
        n_truths = sum("true_value" in facts[Quantity].get(key, ()) for key in new[Quantity])
        truths = f", {n_truths:,} of them with a true value" * bool(n_truths)
        say(f"Registered {len(new[Model]):,} models and {len(new[Quantity]):,} quantities{truths}.")
    if n_filled:
        say(f"Filled in {n_filled:,} empty cells of rows that were registered already.")
    if kept:
        say(f"Warning: quantities.csv keeps its own true_value for {', '.join(some(kept, 5))}.")


def _unregistered(study: StudyFolder, cells: Iterable[tuple[str, str]]) -> NewIds:
    distinct = dict.fromkeys(cells)
    return {
        Model: list({key: None for key, _ in distinct if key not in study.ids[Model]}),
        Quantity: list({key: None for _, key in distinct if key not in study.ids[Quantity]}),
    }


def _describe(new: NewIds) -> str:
    lacking = ((kind.registry, ", ".join(some(ids))) for kind, ids in new.items() if ids)
    return "; ".join(f"{name}.csv lacks {ids}" for name, ids in lacking)


def _summary(report: Report) -> str:
    known = f" {report.n_known:,} lines were stored already." if report.n_known else ""
    if not report.added:
        return f"Nothing new to import.{known}"
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in report.added.most_common())
    why = "; ".join(f"{reason}: {n:,}" for reason, n in report.unusable.most_common())
    unusable = f"\n{report.unusable.total():,} of the responses are unusable ({why})." * bool(why)
    return f"Imported {counts} (arms: {', '.join(some(sorted(report.arms), 12))}).{known}{unusable}"
