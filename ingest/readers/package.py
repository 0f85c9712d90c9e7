"""A replication package: a zip of a study's raw replies, files and exports, with their hashes.

This module holds the format, and reads it. A package comes from a stranger, so nothing of it is
written anywhere until its size, its paths and its hashes have been checked.
"""

import hashlib
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from pydantic import BaseModel, Field, ValidationError

from ingest.storage.loader import TABLES
from ingest.storage.store import Connection, migrate, transaction
from warehouse.database import connect
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.paths import DBT_FOLDERS
from warehouse.study.registries import SEEDED, Reading
from warehouse.terminal import plain, some

FORMAT = 1
MANIFEST, HASHES = "manifest.json", "SHA256SUMS"
RAW_TABLES = ("imports", *TABLES, "descriptions", "tax_units")
MOST_BYTES, MOST_FILES = 4_000_000_000, 20_000
_MOST_LIST_BYTES = 10_000_000
_SAFE_PART = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))[^.\\:/][^\\:/]{0,200}")
_WORKING_FOLDERS = ("exports", "report", "spool", "warehouse")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others unpack without a bound on memory
_SET_ASIDE = "untrusted"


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


class Package:
    """An open package whose files all have the hashes that it lists."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._archive = path, archive
        self.names = [each.filename for each in archive.infolist() if not each.is_dir()]
        self._check_shape()
        self._check_hashes()
        try:
            self.manifest = Manifest.model_validate_json(archive.read(MANIFEST))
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
            name: folder / (_SET_ASIDE * (is_dbt_file(name) and not is_trusted)) / name
            for name in self._under("study")
        }
        study.check_is_new()
        for path in filter(Path.exists, [study.database, study.spool, *places.values()]):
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
        with self._archive.open(name) as source, target.open("wb") as file:
            shutil.copyfileobj(source, file)

    def _under(self, folder: str) -> list[str]:
        return [name[len(folder) + 1 :] for name in self.names if name.startswith(f"{folder}/")]

    def _error(self, problem: str) -> StudyError:
        return StudyError(plain(f"{self.path}: {problem}"))

    def _check_shape(self) -> None:
        members = self._archive.infolist()
        if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
            raise self._error(
                f"it is past the limit of {MOST_FILES:,} files and {MOST_BYTES // 10**9} GB."
            )
        if any(each.flag_bits & 1 or each.compress_type not in _METHODS for each in members):
            raise self._error("it has a password, or a compression that `beliefs pack` never uses.")
        for name in (MANIFEST, HASHES, *(f"raw/{table}.jsonl" for table in RAW_TABLES)):
            if name not in self.names:
                raise self._error(
                    f"it lacks {name}. Give a package from `beliefs pack`, or unzip other files."
                )
        if max(self._archive.getinfo(n).file_size for n in (MANIFEST, HASHES)) > _MOST_LIST_BYTES:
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
        lines = self._archive.read(HASHES).decode(errors="replace").splitlines()
        listed = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
        faults = [f"{name[:200]} is missing" for name in listed.keys() - set(self.names)]
        for name in set(self.names) - {HASHES}:
            digest = hashlib.sha256()
            with self._archive.open(name) as file:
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
                self.extract(name := f"raw/{table}.jsonl", file := scratch / "rows.jsonl")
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


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield Package(path, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise StudyError(
            plain(f"{path} is not a whole zip file ({error}). Fetch it again.")
        ) from None
