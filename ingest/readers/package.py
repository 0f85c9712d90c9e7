"""A replication package: a zip of a study's raw replies, files and exports, with their hashes.

This module holds the format, and reads it. A package comes from a stranger, so nothing of it is
written anywhere until its size, its paths and its hashes have been checked.
"""

import hashlib
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import duckdb
from pydantic import BaseModel, Field, ValidationError

from ingest.storage.store import Connection, migrate, transaction
from warehouse.database import connect
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.history import LINE_TABLES
from warehouse.study.paths import DBT_FOLDERS
from warehouse.study.registries import SEEDED, Reading, Settings
from warehouse.terminal import plain, some

FORMAT = 3
MANIFEST, HASHES = "manifest.json", "SHA256SUMS"
RAW_TABLES = ("imports", *LINE_TABLES, "descriptions", "tax_units", "design_notes", "attributes")
_NOT_IN_EARLIER_FORMATS = ("raw/design_notes.jsonl", "raw/attributes.jsonl")
MOST_BYTES, MOST_FILES = 4_000_000_000, 20_000
_MOST_LIST_BYTES = 10_000_000
_SAFE_PART = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))[^.\\:/][^\\:/]{0,200}")
_WORKING_FOLDERS = ("exports", "report", "spool", "warehouse")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others unpack without a bound on memory
_SET_ASIDE = "untrusted"
_LITTER = re.compile(r"(^|/)(__MACOSX(/|$)|\._[^/]*$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_TOO_LARGE = f"it is past the limit of {MOST_FILES:,} files and {MOST_BYTES // 10**9} GB."


class Manifest(BaseModel):
    package_format: int
    beliefs_version: str = Field(max_length=40)
    reading: Reading


def is_dbt_file(name: str) -> bool:
    return name.casefold().partition("/")[0] in DBT_FOLDERS


def is_study_file(name: str) -> bool:
    """Whether a package may put this path in a study: a registry, a prompt or a dbt file."""
    parts = name.split("/")
    is_prompt = (
        name.lower().endswith((".txt", ".md")) and parts[0].casefold() not in _WORKING_FOLDERS
    )
    is_registry = name in {kind.file_name() for kind in SEEDED}
    return _is_safe(name) and (is_registry or is_prompt or (is_dbt_file(name) and len(parts) > 1))


def _is_safe(name: str) -> bool:
    return name.isprintable() and all(map(_SAFE_PART.fullmatch, name.split("/")))


def is_package(path: Path) -> bool:
    """Whether this is a zip, or the folder of an unzipped package, or a folder with only that."""
    if not path.is_dir():
        return path.suffix.lower() == ".zip" and path.is_file()
    inside = [each for each in path.iterdir() if not _LITTER.search(each.name)]
    top = inside[0] if len(inside) == 1 else path
    marks = (HASHES, MANIFEST, "raw/imports.jsonl")  # any two, so that a damaged one is named
    return sum((top / mark).exists() for mark in marks) > 1 and not StudyFolder(top).exists


def _members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Name the files as `pack` did, without the top folder and litter that zipping again adds."""
    files = [e for e in archive.infolist() if not (e.is_dir() or _LITTER.search(e.filename))]
    names = [_composed(each.filename) for each in files]
    while len({name.partition("/")[0] for name in names}) == 1 and all("/" in n for n in names):
        names = [name.partition("/")[2] for name in names]
    return list(zip(names, files, strict=True))


def _composed(name: str) -> str:
    """A Mac may write é as two characters."""
    return unicodedata.normalize("NFC", name)


class Package:
    """An open package whose files all have the hashes that it lists."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._archive = path, archive
        members = _members(archive)
        self.names, self._files = [name for name, _ in members], dict(members)
        self._check_shape()
        self._check_hashes()
        try:
            self.manifest = Manifest.model_validate_json(archive.read(self._files[MANIFEST]))
        except ValidationError:
            raise self._error(f"its {MANIFEST} is damaged. Ask for a new copy.") from None
        if self.manifest.package_format > FORMAT:
            raise self._error("a newer release made it. Upgrade beliefs.")

    @property
    def dbt_files(self) -> list[str]:
        return list(filter(is_dbt_file, self._under("study")))

    def unpack(self, folder: Path, is_trusted: bool, say: Callable[[str], None]) -> StudyFolder:
        """Start a study. Unless they are trusted, its dbt files go where dbt does not look."""
        study = StudyFolder(folder)
        places = {
            name: folder / _SET_ASIDE / name
            if is_dbt_file(name) and not is_trusted
            else folder / name
            for name in self._under("study")
            if name != Settings.file_name() or self._files[f"study/{name}"].file_size
        }
        study.check_is_new()
        for path in (study.database, study.spool, *places.values()):
            if path.exists():
                raise StudyError(f"{path} exists already. Choose another folder with --study.")
        with TemporaryDirectory() as temporary:  # so that a faulty package leaves nothing behind
            draft = StudyFolder(Path(temporary, "study"))
            for name, place in places.items():
                self.extract(f"study/{name}", draft.folder / place.relative_to(folder))
            try:
                StudyFolder.open(draft.folder)
            except StudyError as error:
                raise self._error(error.message.replace(f"{temporary}/", "")) from None
            with connect(draft.database) as connection:
                migrate(connection)
                self._load(connection, Path(temporary))
            shutil.copytree(draft.folder, folder, dirs_exist_ok=True)
        if self.dbt_files and not is_trusted:
            say(
                f"Its own dbt files ({', '.join(some(self.dbt_files, 3))}) can run any code, so "
                "they are not used. Once you have read them, give --trust."
            )
        return study

    def extract_exports(self, folder: Path) -> None:
        folder.mkdir()
        for name in self._under("exports"):
            self.extract(f"exports/{name}", folder / name)

    def extract(self, name: str, target: Path) -> None:
        """Write the content as a plain file, whatever kind of file the zip says it is."""
        target.parent.mkdir(parents=True, exist_ok=True)
        with self._archive.open(self._files[name]) as source, target.open("wb") as file:
            shutil.copyfileobj(source, file)

    def _under(self, folder: str) -> list[str]:
        return [name[len(folder) + 1 :] for name in self.names if name.startswith(f"{folder}/")]

    def _error(self, problem: str) -> StudyError:
        return StudyError(plain(f"{self.path}: {problem}"))

    def _check_shape(self) -> None:
        members = self._archive.infolist()
        if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
            raise self._error(_TOO_LARGE)
        if any(each.flag_bits & 1 or each.compress_type not in _METHODS for each in members):
            raise self._error("it has a password, or a compression that `beliefs pack` never uses.")
        for name in (MANIFEST, HASHES, *(f"raw/{table}.jsonl" for table in RAW_TABLES)):
            if name not in (*self.names, *_NOT_IN_EARLIER_FORMATS):
                raise self._error(
                    f"it lacks {name}. Give a package from `beliefs pack`, or unzip other files."
                )
        if max(self._files[n].file_size for n in (MANIFEST, HASHES)) > _MOST_LIST_BYTES:
            raise self._error(f"its {MANIFEST} or {HASHES} is too large to be one.")
        seen = set()
        for name in self.names:
            top, _, rest = name.partition("/")
            if not (is_study_file(rest) if top == "study" else _is_safe(name)):
                raise self._error(
                    f"it holds {name[:200]!r}, which is no path that a package may have."
                )
            if name.casefold() in seen:
                raise self._error(f"it holds {name} twice.")
            seen.add(name.casefold())

    def _check_hashes(self) -> None:
        lines = self._archive.read(self._files[HASHES]).decode(errors="replace").splitlines()
        listed = {
            _composed(name): digest for digest, _, name in (line.partition("  ") for line in lines)
        }
        faults = [f"{name[:200]} is missing" for name in listed.keys() - set(self.names)]
        for name in set(self.names) - {HASHES}:
            digest = hashlib.sha256()
            with self._archive.open(self._files[name]) as file:
                while block := file.read(1 << 20):
                    digest.update(block)
            if listed.get(name) != digest.hexdigest():
                faults.append(f"{name} was {'changed' if name in listed else 'added'}")
        if faults:
            raise self._error(f"since it was packed, {'; '.join(some(sorted(faults), 8))}.")

    def _load(self, connection: Connection, scratch: Path) -> None:
        """An import is known by the package's path, so that it can be retracted by that."""
        own_columns = {
            "imports": "replace ($place || parse_filename(source) as source, "
            "$now::timestamp + to_microseconds(import_id) as imported_at)",
            "rejected_lines": "replace (from_base64(decode(content)) as content)",
        }
        values = {"place": f"{self.path.resolve()}/", "now": datetime.now(UTC).replace(tzinfo=None)}
        with transaction(connection):
            for table in RAW_TABLES:
                if (name := f"raw/{table}.jsonl") not in self.names:
                    continue
                self.extract(name, file := scratch / "rows.jsonl")
                empty = connection.table(f"raw.{table}")
                types = dict(zip(empty.columns, map(str, empty.types), strict=True))
                try:
                    connection.execute(
                        f"insert into raw.{table} select * {own_columns.get(table, '')} "
                        "from read_ndjson($file, columns := $types, maximum_object_size := 1e8)",
                        {"file": str(file), "types": types}
                        | (values if table == "imports" else {}),
                    )
                except duckdb.Error as error:
                    cause = str(error).splitlines()[0].replace(str(file), name)[:300]
                    raise self._error(f"{name} cannot be read ({cause}).") from None
            if self.manifest.package_format < FORMAT:  # whose rows may have no conditions
                connection.execute(
                    "insert into raw.imports_to_upgrade select import_id from raw.imports"
                )


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    """Open a zip or a folder. A folder is read through a zip of it, so that one check serves."""
    try:
        with ExitStack() as stack:
            file = _zipped(path, stack.enter_context(TemporaryFile())) if path.is_dir() else path
            # A Mac's zip writes names in UTF-8 without saying so.
            yield Package(
                path, stack.enter_context(zipfile.ZipFile(file, metadata_encoding="utf-8"))
            )
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        UnicodeDecodeError,
    ) as error:
        raise StudyError(
            plain(f"{path} is not a whole zip file ({error}). Fetch it again.")
        ) from None


def _zipped(folder: Path, file: IO[bytes]) -> IO[bytes]:
    """Links are left out, since they could lead anywhere."""
    paths, n_bytes = [], 0
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink():
            paths.append(path)
            n_bytes += path.stat().st_size
        if len(paths) > MOST_FILES or n_bytes > MOST_BYTES:
            raise StudyError(plain(f"{folder}: {_TOO_LARGE}"))
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for path in paths:
            archive.write(path, path.relative_to(folder))
    return file
