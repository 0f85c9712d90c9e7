"""`beliefs pack`: write a replication package, in which nothing depends on the time or place."""

import base64
import hashlib
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from string import Template

import pyarrow as pa
import pyarrow.parquet as pq
import tomli_w

from beliefs.marts import Connection, build_command, check_database
from ingest.readers.package import (
    FORMAT,
    HASHES,
    MANIFEST,
    MOST_BYTES,
    RAW_TABLES,
    Manifest,
    is_study_file,
)
from ingest.storage.opening import open_store
from ingest.storage.secrets import Masker
from warehouse.building import stamps
from warehouse.errors import StudyError
from warehouse.exporting.formats import one_line
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import REGISTRIES, Settings
from warehouse.study.texts import read_text

Mask = Callable[[str], str]
Member = tuple[str, Iterable[bytes]]
_README = Path(__file__).with_name("package_readme.md")
# Imports are numbered afresh, so that those that were retracted leave no gaps.
_IMPORTS = """
    select row_number() over (order by import_id) as number, import_id, origin, source
    from raw.active_imports
"""


def pack(study: StudyFolder, output: Path) -> str:
    """Write the package in one step, and say what it holds."""
    check_database(study)
    mask, draft = Masker.of(study).for_sharing(study.folder), Path(f"{output}.draft")
    if output.exists() and not zipfile.is_zipfile(output):
        raise StudyError(f"{output} exists, and is no package. Choose another name with -o.")
    with open_store(study.database) as connection:
        built = stamps.built_from(connection).get("study")
        if not (built and stamps.is_current(study, connection, built.reading, is_quick=False)):
            raise StudyError(
                "The exports are not those of the study as it now is. "
                f"Run {build_command(study)} first."
            )
        [(n_answers, n_retracted)] = connection.sql(
            "select count(origin), count(*) - count(origin) "
            "from raw.responses left join raw.active_imports using (import_id)"
        ).fetchall()
        retracted = f" {n_retracted:,} retracted answers are left out." * bool(n_retracted)
        synthetic = "synthetic " * study.settings.is_synthetic
        contents = f"It holds {n_answers:,} {synthetic}answers.{retracted}"
        manifest = Manifest.model_validate(
            {
                "package_format": FORMAT,
                "beliefs_version": version("beliefs"),
                "reading": built.reading,
            }
        )
        readme = Template(read_text(_README)).substitute(
            title=mask(one_line(study.settings.title)),
            contents=contents,
            version=version("beliefs"),
        )
        members: list[Member] = [
            ("README.md", [readme.encode()]),
            (MANIFEST, [manifest.model_dump_json(indent=2).encode() + b"\n"]),
            *((f"study/{name}", [mask(text).encode()]) for name, text in _study_files(study)),
            *((f"raw/{name}.jsonl", _lines(connection, name, mask)) for name in RAW_TABLES),
            *(
                (f"exports/{name}", _export(study.exports / name, mask))
                for (name,) in connection.sql("select name from builds.files order by 1").fetchall()
            ),
        ]
        try:
            _write(draft, members)
            draft.replace(output)
        finally:
            draft.unlink(missing_ok=True)
    return f"Wrote {output} ({output.stat().st_size / 1e6:,.1f} MB). {contents}"


def _study_files(study: StudyFolder) -> Iterator[tuple[str, str]]:
    settings = study.settings.model_dump(exclude_none=True, exclude_defaults=True)
    yield Settings.file_name(), tomli_w.dumps(settings)
    files = {kind.file_name(): study.path_of(kind) for kind in REGISTRIES}
    others = [study.prompt_file(arm.prompt) for arm in study.arms.values() if arm.prompt]
    others += [file for folder in study.own_dbt_folders for file in folder.rglob("[!.]*")]
    for file in filter(Path.is_file, [study.prompt_template, *others]):
        name = file.relative_to(study.folder).as_posix()
        if not is_study_file(name):
            raise StudyError(
                f"{file} cannot go into a package. Give a prompt a plain name in the study's "
                "folder that ends in .txt or .md, such as prompts/casual.txt."
            )
        files[name] = file
    yield from ((name, read_text(file)) for name, file in sorted(files.items()) if file.exists())


def _lines(connection: Connection, table: str, mask: Mask) -> Iterator[bytes]:
    order = "quantity_id, field, text" if table == "descriptions" else "line_number"
    query = (
        f"select number as import_id, origin, parse_filename(source) as source from ({_IMPORTS}) "
        "order by number"
        if table == "imports"
        else f"select number as import_id, lines.* exclude (import_id) from raw.{table} as lines "
        f"inner join ({_IMPORTS}) using (import_id) order by number, {order}"
    )
    for batch in connection.sql(query).to_arrow_reader(2048):
        lines = []
        for row in batch.to_pylist():
            row |= {key: mask(row[key]) for key in ("record", "reason", "text") if row.get(key)}
            if "content" in row:  # a rejected line may be any bytes
                content = mask(row["content"].decode("latin-1")).encode("latin-1")
                row["content"] = base64.b64encode(content).decode()
            lines.append(json.dumps(row, ensure_ascii=False) + "\n")
        yield "".join(lines).encode()


def _export(file: Path, mask: Mask) -> Iterator[bytes]:
    if file.suffix != ".parquet":
        yield mask(file.read_bytes().decode()).encode()
        return
    source, output = pq.ParquetFile(file), pa.BufferOutputStream()
    with pq.ParquetWriter(output, source.schema_arrow, compression="zstd") as writer:
        for batch in source.iter_batches(20_000):
            if (place := batch.schema.get_field_index("response_text")) >= 0:
                texts = [text and mask(text) for text in batch.column(place).to_pylist()]
                field = batch.schema.field(place)
                batch = batch.set_column(place, field, pa.array(texts, field.type))
            writer.write_batch(batch)
    yield output.getvalue().to_pybytes()


def _write(path: Path, members: Iterable[Member]) -> None:
    hashes: list[bytes] = []
    with zipfile.ZipFile(path, "w") as archive:
        for name, blocks in [*members, (HASHES, hashes)]:
            entry, digest = zipfile.ZipInfo(name), hashlib.sha256()  # dated 1980
            entry.compress_type, entry.create_system = zipfile.ZIP_DEFLATED, 3
            entry.external_attr = 0o100644 << 16
            with archive.open(entry, "w", force_zip64=name.startswith("raw/")) as file:
                for block in blocks:
                    file.write(block)
                    digest.update(block)
            hashes.append(f"{digest.hexdigest()}  {name}\n".encode())
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise StudyError(
                    f"The study is past a package's limit of {MOST_BYTES // 10**9} GB."
                )
