"""`beliefs import`: find the files, pick a reader for each, and load them together."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest import merging
from ingest.admitting import check_ids, check_table, take_traits
from ingest.import_options import Options
from ingest.import_summary import summary
from ingest.readers import archive
from ingest.readers.hubs.hub import Hub, is_hub
from ingest.readers.hubs.revisions import settled
from ingest.readers.jsonl import holds_rows, lists_results, read_jsonl, read_manifest, why_foreign
from ingest.readers.package import is_package, open_package
from ingest.readers.placement import Placement
from ingest.readers.tables.answers_table import AnswersTable
from ingest.readers.tables.choices import Choices, read_constants, read_headings
from ingest.readers.tables.layout import Shape
from ingest.readers.tables.people import tables_in
from ingest.readers.tables.spelling import spellers_of
from ingest.readers.tables.table_lines import to_lines
from ingest.readers.tables.truths_table import Found
from ingest.registering import SCALES, Amendments, lacking, unregistered
from ingest.revising import Revisions
from ingest.storage.attributes import Ledger, stored_attributes
from ingest.storage.conflicts import refuse_conflicts
from ingest.storage.descriptions import note_descriptions
from ingest.storage.design_notes import note_design
from ingest.storage.loader import Place, Source, load
from ingest.storage.opening import open_store, open_study
from ingest.storage.redating import redate
from ingest.storage.secrets import Masker
from ingest.storage.store import next_import_id
from warehouse.errors import StudyError
from warehouse.study import forms
from warehouse.study.attributes import ANSWERS, TRUTHS
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ROUND, read_history
from warehouse.study.registries import Model, Quantity, check_id
from warehouse.study.texts import JSON_LINES, WORKBOOKS, is_json_list
from warehouse.terminal import counted, some

_TABLES = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".arrow", *WORKBOOKS)
_IMPORTABLE = (
    "What can be imported is a table (CSV, Parquet, a workbook or JSON), a forecast hub, "
    "results in .jsonl files, a package, or another copy of the study."
)
_STORED_IDS = "select distinct unnest([model_id, quantity_id, persona_id]) from raw.responses"
Say = Callable[[str], None]


@contextmanager
def locked(folder: Path) -> Iterator[StudyFolder]:
    """Open the study, or start one. A new one into which nothing is imported is not kept."""
    study = StudyFolder(folder)
    made = [path for path in (study.scratch, folder) if not path.exists()]
    try:
        with study.lock("import"):
            blank = [path for path in _registers(study) if not path.exists()]
            is_new = not study.exists
            try:
                yield StudyFolder.start_empty(folder) if is_new else StudyFolder.open(folder)
            finally:
                if is_new and not study.database.exists():
                    for path in blank:
                        path.unlink(missing_ok=True)
    finally:
        if study.scratch in made and not study.exists:
            shutil.rmtree(study.scratch, ignore_errors=True)
            if folder in made:
                with suppress(OSError):  # another command has put something there
                    folder.rmdir()


def _registers(study: StudyFolder) -> list[Path]:
    return [study.path_of(Model), study.path_of(Quantity)]


def import_paths(study: StudyFolder, paths: Sequence[Path], say: Say, options: Options) -> None:
    """Import files, folders, packages and copies of the study."""
    copies = [
        path
        for path in paths
        if is_package(path) or (merging.is_study(path) and not path.samefile(study.folder))
    ]
    for copy in copies:
        options.refuse(f"{copy}, which is a study")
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
    """Open a copy of the study, or unpack a package without its dbt files."""
    if not is_package(path):
        yield StudyFolder.open(path)
        return
    with TemporaryDirectory() as folder, open_package(path) as package:
        if package.dbt_files:
            say(f"{path} has dbt files of its own, which a merge does not copy.")
        yield package.unpack(Path(folder), is_trusted=False, say=lambda line: None)


def _import_files(study: StudyFolder, paths: Sequence[Path], say: Say, options: Options) -> None:
    """Import tables, hubs and results. All are read and checked before any is stored."""
    hub_paths, table_paths, files = _sort(paths, options)
    choices, scale = _read_choices(options)
    study, stored, ledger = _read_stored(study)
    masker, spellers = Masker.of(study), spellers_of(study, stored)
    placement = Placement(study, _arm(options), options.round)
    headings = read_headings(options.columns)
    found: Found = {}
    by_file = [
        tables_in(path, spellers, placement, headings, choices, found)
        for path in dict.fromkeys(table_paths)
    ]
    tables = [table for of_file in by_file for table in of_file]
    study = _with_rounds(study, tables, options)
    placement = replace(placement, study=study)
    amendments = Amendments(study)
    revisions = Revisions(study, ledger, amendments)
    say_once = cache(say)  # a file with a column for each question is many tables
    for table in tables:
        table.placement = placement
    # Tables of true values come last, so that they can withdraw what the others give.
    for of_file in sorted(by_file, key=lambda of_file: of_file[0].layout.shape is Shape.TRUTHS):
        take_traits(of_file, options.register, say)
        for table in of_file:
            check_table(table, amendments, options, say_once)
            # A file whose attributes were taken once may revise them without --register.
            is_truths = table.layout.shape is Shape.TRUTHS
            if options.register or is_truths or table.source in ledger.sources:
                _take_attributes(table, revisions)
            else:
                _say_attributes_are_left(table, say_once)
            table.release()
    tables = [table for table in tables if table.layout.shape is not Shape.TRUTHS]
    amendments.list_options(found)
    dated = [table for table in tables if table.has_dates]
    hubs = [Hub(path, spellers, placement, choices, say) for path in hub_paths]
    for table in (of_hubs := [table for hub in hubs for table in hub.tables]):
        check_ids(table, amendments, options.register)
    if scale:
        keys = {key for table in (*tables, *of_hubs) for _, key in table.first_lines}
        amendments.set_scale(sorted(keys), scale)
    for hub in hubs:
        amendments.take_hub(hub)
        revisions.take_hub(hub)
    amendments.check()
    sources = [_archive_source(file, placement, masker) for file in files]
    sources += [Source(t.source, "table", to_lines(t, masker)) for t in (*tables, *of_hubs)]
    has_answers, sources = bool(sources), ledger.attach(sources)

    with open_store(study.database) as connection:
        check = partial(refuse_conflicts, connection, study)
        first_import = next_import_id(connection)
        with settled(connection, study, of_hubs, say):
            n_lines = None if files else sum(table.n_answers for table in (*tables, *of_hubs))
            report = load(connection, sources, check, study.design.arm_of, n_lines)
        n_redated = 0
        if dated and report.n_known:
            lines = (line for table in dated for line in to_lines(table, masker))
            n_redated = redate(connection, study, lines, before=first_import)
        if has_answers and (report.added or not n_redated):
            say(summary(report, study))
        if n_redated:
            say(f"Corrected asked_at for {counted(n_redated, 'stored answer')}.")
        study.save_rounds()
        if study.new_rounds:
            say(f"The study's rounds are now, in order: {', '.join(study.rounds)}.")
        new = unregistered(study, report.cells, report.personas)
        if options.register:
            amendments.add(new)
        elif any(new.values()):
            say(f"Warning: {lacking(new)}. Add them before building, or import with --register.")
        amendments.save(say)
        revisions.report(say)
        study = StudyFolder(study.folder)  # its registries may have grown
        note_design(connection, study)
        note_descriptions(connection, study)
    if bad := report.bad_lines:
        heading = (
            f"{len(bad):,} bad line(s), kept in raw.rejected_lines. The good lines are loaded; "
            "mend these and import the file again."
        )
        raise StudyError("\n  ".join([heading, *some(bad)]))


def _read_stored(study: StudyFolder) -> tuple[StudyFolder, set[str], Ledger]:
    """Return the study with its history, the ids of its answers, and its imported attributes.

    Those are kept apart from the study, whose rows then hold only what the user typed.
    """
    if not (study.database.exists() or study.spool.exists()):
        return study, set(), Ledger(study, [])
    with open_study(study) as connection:
        study = study.with_history(replace(read_history(connection), attributes=()))
        ids = {key for (key,) in connection.sql(_STORED_IDS).fetchall() if key}
        return study, ids, Ledger(study, stored_attributes(connection, "active_imports"))


def _arm(options: Options) -> str | None:
    try:
        return None if options.arm is None else check_id(options.arm.strip())
    except ValueError as error:
        raise StudyError(f"--arm {error}.") from None


def _read_choices(options: Options) -> tuple[Choices, str]:
    """Return also the scale, which is no column of a table but one of quantities.csv."""
    constants = read_constants(options.constants)
    if "group" in constants and not options.register:
        raise StudyError("--set group is used only with --register. Add that.")
    if (scale := constants.pop("scale", "").lower()) not in ("", *SCALES):
        raise StudyError(f"--set scale={scale}: choose one of {', '.join(SCALES)}.")
    return Choices(constants, options.where, options.sheet), scale


def _sort(paths: Sequence[Path], options: Options) -> tuple[list[Path], list[Path], list[Path]]:
    """Return the hubs, the tables, and the files of results in the paper's format."""
    hubs = [path for path in paths if is_hub(path)]
    tables = [path.resolve() for path in paths if _is_table(path, options)]
    for path in tables:
        if options.sheet and path.suffix.lower() not in WORKBOOKS:
            raise StudyError(f"--sheet does not apply to {path}, which is no workbook.")
    others = [path for path in paths if path not in hubs and path.resolve() not in tables]
    allowed = ["--arm", "--round", *(["--column"] if tables else [])]
    for path in hubs:
        options.refuse(f"the hub {path}", but=[*allowed, "--where", "--set"])
    files = [file for path in others for file in _results(path)]
    for path in others:
        options.refuse(f"the results in {path}", but=allowed)
    return hubs, tables, files


def _is_table(path: Path, options: Options) -> bool:
    if path.is_dir() or path.name == archive.MANIFEST:
        return False
    mapped = {name for names in read_headings(options.columns).values() for name in names}
    if is_json_list(path):
        return not lists_results(path, mapped)
    if path.suffix.lower() in JSON_LINES:
        return holds_rows(path, mapped)
    return path.suffix.lower() in _TABLES


def _results(path: Path) -> list[Path]:
    if path.suffix == ".spool":
        raise StudyError(f"{path} is part of a study. Import that study's folder instead.")
    files = [path.resolve()]
    if path.is_dir():
        files = [
            file
            for file in sorted(path.resolve().rglob("*"))
            if file.suffix.lower() == ".jsonl" or file.name == archive.MANIFEST
            if file.is_file() and not file.name.startswith(".")
        ]
    if not files and is_hub(hub := path.resolve().parent):
        raise StudyError(f"{path} is part of a hub. Import {hub} instead.")
    if not files:
        raise StudyError(f"{path} holds no .jsonl files, and is no hub. {_IMPORTABLE}")
    is_of_ours = path.name in archive.FILES or any(f.name == archive.MANIFEST for f in files)
    if not is_of_ours and all(map(why_foreign, files)):
        raise StudyError(
            f"{files[0]}, {why_foreign(files[0])}. No other line is a result either, so nothing "
            f"was imported. {_IMPORTABLE}"
        )
    return files


def _with_rounds(study: StudyFolder, tables: list[AnswersTable], options: Options) -> StudyFolder:
    """Add the round that the command names, or with --register those that the tables name."""
    names = [options.round] if options.round else _rounds_in_order(study, tables)
    if not names:
        return study
    opened = study.with_rounds(names, has_answers=bool(study.history.conditions))
    if opened.new_rounds and not (options.round or options.register):
        raise StudyError(
            f"The column round has {', '.join(some(opened.new_rounds[-len(names) :]))}, which "
            "rounds.csv lacks. Nothing was imported. Add the rounds with --register."
        )
    return opened


def _rounds_in_order(study: StudyFolder, tables: list[AnswersTable]) -> list[str]:
    """Order the tables' new rounds by their first `asked_at`, or else as the files have them."""
    names: dict[str, str] = {}
    for table in tables:
        for name in table.rounds():
            if name and not study.design.levels.match(ROUND, name):
                names.setdefault(name.casefold(), name)
    if len(names) > 1:
        dated = [(name.casefold(), at) for table in tables for name, at in table.round_dates()]
        starts = dict(sorted(dated, reverse=True))  # the earliest of a round comes last, and stays
        if names.keys() <= starts.keys():
            return [names[key] for key in sorted(names, key=starts.__getitem__)]
    return list(names.values())


def _archive_source(file: Path, placement: Placement, masker: Masker) -> Source:
    def place_of(folder: Path | str) -> Place:
        try:
            return placement.place(archive.arm_of(Path(folder), placement.study.arms), {})
        except ValueError as error:
            raise StudyError(f"{file}: {error}.") from None

    if file.name == archive.MANIFEST:
        return Source(str(file), "archive", read_manifest(file, place_of))
    place, study = place_of(file.parent), placement.study
    levels = forms.asked_levels(study, forms.arm_of(study, str(place.condition)))
    return Source(str(file), "archive", read_jsonl(file, place, masker, levels))


def _take_attributes(table: AnswersTable, revisions: Revisions) -> None:
    if table.layout.shape is Shape.TRUTHS:
        revisions.take_table(table.source, TRUTHS, table.truths)
    else:
        revisions.take_table(table.source, ANSWERS, table.truths)
        revisions.take_table(table.source, ANSWERS, table.groups())


def _say_attributes_are_left(table: AnswersTable, say: Say) -> None:
    for name in ("true_value", "resolved_on", "group"):
        if table.layout[name] in table.grid:
            say(f"The column {name} is used only with --register.")
