"""Replication packages: made, verified, carried on from, and received from strangers."""

import hashlib
import json
import re
import shutil
import zipfile

import pyarrow.parquet as pq
import pytest

from ingest.readers import package as packages
from tests.support import cli, exported, query, record, value, write_lines
from tests.windows import posix_only


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(files, path, is_rehashed=True):
    if is_rehashed:
        lines = (
            f"{hashlib.sha256(c).hexdigest()}  {n}\n" for n, c in files.items() if n != "SHA256SUMS"
        )
        files = files | {"SHA256SUMS": "".join(lines).encode()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def package(small, once, tmp_path):
    def make(folder):
        study = shutil.copytree(small, folder / "original")
        return cli("pack", "-o", folder / "study.zip", "--study", study)

    packed = once("packed", make)
    assert (packed / "output.txt").read_text().endswith("It holds 48 answers.\n")
    return shutil.copyfile(packed / "study.zip", tmp_path / "study.zip")


def test_a_study_carries_on_from_its_package_and_packs_to_the_same_bytes(small, package, tmp_path):
    copy = tmp_path / "elsewhere"
    cli("import", package, "--study", copy)
    assert "beliefs build" in cli("pack", "-o", tmp_path / "again.zip", "--study", copy, status=1)
    cli("build", cwd=copy)
    assert exported(copy) == exported(small)
    cli("pack", "-o", tmp_path / "again.zip", "--study", copy)
    assert (tmp_path / "again.zip").read_bytes() == package.read_bytes()
    assert "0 more usable answers" in cli("import", package, "--study", copy)
    cli("import", "--retract", package, "--study", copy)
    assert value(copy, "select count(*) from raw.active_imports") == 0


def unzipped(package, tmp_path):
    shutil.unpack_archive(package, folder := tmp_path / "Downloads/étude")
    for name in (".DS_Store", "raw/._responses.jsonl", "../__MACOSX/étude/._README.md"):
        write_lines(folder / name, "litter")
    return folder


@pytest.mark.parametrize(
    "handle",
    [
        lambda folder: folder,
        lambda folder: folder.parent,
        lambda folder: shutil.make_archive(folder.parents[1] / "flat", "zip", folder),
        lambda folder: shutil.make_archive(folder.parents[1] / "topped", "zip", folder.parent),
    ],
    ids=["unzipped", "in a folder", "zipped again", "zipped with a top folder"],
)
def test_a_package_is_the_same_however_it_was_passed_on(package, tmp_path, study, handle):
    passed_on = handle(unzipped(package, tmp_path))
    cli("import", passed_on, "--study", tmp_path / "copy")
    counts = "select (select count(*) from raw.responses), count(*) from raw.rejected_lines"
    assert query(tmp_path / "copy", counts) == [(48, 0)]
    assert "48 more usable answers" in cli("import", passed_on, "--register", "--study", study)


@posix_only
def test_an_edited_or_linked_file_in_a_folder_is_named(package, tmp_path):
    folder = unzipped(package, tmp_path)
    write_lines(folder / "exports/skill.csv", "saved again")
    (folder / "README.md").rename(tmp_path / "outside")
    (folder / "README.md").symlink_to(tmp_path / "outside")
    assert "README.md is missing; exports/skill.csv was changed" in cli("verify", folder, status=1)


def test_an_earlier_releases_package_verifies_as_a_folder(package, tmp_path):
    """It lacks a table and a column that came later. With no settings, its study.toml is empty."""
    files = members(package)
    manifest = json.loads(files["manifest.json"]) | {"beliefs_version": "0.1.0"}
    files["manifest.json"] = json.dumps(manifest).encode()
    files["study/study.toml"] = b""
    kept = {"exports/skill.csv": re.sub(rb"(?m),[^,\n]*$", b"", files["exports/skill.csv"])}
    files = {n: c for n, c in files.items() if not n.startswith("exports/")} | kept
    output = cli("verify", unzipped(repack(files, tmp_path / "old.zip"), tmp_path))
    assert output.splitlines()[2:] == [
        "Rebuilding its tables from the replies...",
        "1 of 1 tables are identical.",
    ]


def test_a_package_merges_into_another_study(package, study):
    assert "--register" in cli("import", package, "--study", study, status=1)
    assert "48 more usable answers" in cli("import", package, "--register", "--study", study)


def test_an_altered_table_is_found_even_with_new_hashes(package, tmp_path):
    files = members(package)
    files["exports/skill.csv"] = files["exports/skill.csv"].replace(b",4,", b",40,", 1)
    files["exports/facts.tex"] += b"%"
    output = cli("verify", repack(files, tmp_path / "forged.zip"), status=1)
    n_tables = sum(bool(re.fullmatch(r"exports/(?!index).*\.csv", name)) for name in files)
    assert f"{n_tables - 2} of {n_tables} tables are identical" in output
    assert "n_questions: 40 -> 4" in output
    assert "facts.tex differs" in output


def test_secrets_and_paths_stay_home_and_dbt_files_need_trust(hostile, tmp_path):
    study = shutil.copytree(hostile, tmp_path / "study")
    write_lines(study / ".env", "PRIVATE=1")
    error = (
        f"No such file {study}/x, /home/someone/y, C:\\Users\\someone\\z, http://me:hunter2@host/"
    )
    slot = {"model_name": "../../up", "quantity_id": "a/b"}
    requests = write_lines(
        tmp_path / "requests.jsonl", json.dumps(slot | {"request_index": 1, "error": error}), "{bad"
    )
    cli("import", requests, "--study", study, status=1)
    wrong = write_lines(
        tmp_path / "runs.jsonl", record(9, **slot, arm="x", prompt=None, note="PRIVATE")
    )
    cli("import", wrong, "--study", study)
    cli("import", "--retract", wrong, "--study", study)
    cli("build", cwd=study)
    assert "1 retracted answers are left out" in cli(
        "pack", "-o", tmp_path / "p.zip", "--study", study
    )
    files = members(tmp_path / "p.zip")
    (tmp_path / "runs.parquet").write_bytes(files["exports/runs.parquet"])
    text = repr([files, pq.read_table(tmp_path / "runs.parquet").to_pylist()])
    for secret in (
        "sk-proj-0",
        "user_0",
        str(tmp_path),
        str(hostile),
        "someone",
        "hunter2",
        "PRIVATE",
    ):
        assert secret not in text
    assert "No such file [masked]/x" in text

    assert "--trust" in cli("import", tmp_path / "p.zip", "--study", tmp_path / "wary")
    assert not (tmp_path / "wary/models").exists()
    assert (tmp_path / "wary/untrusted/models/mine.sql").exists()
    assert query(tmp_path / "wary", "select content from raw.rejected_lines") == [(b"{bad",)]
    cli("import", tmp_path / "p.zip", "--trust", "--study", tmp_path / "trusting")
    assert (tmp_path / "trusting/models/mine.sql").exists()


def test_where_a_key_would_go_is_pointed_out(package, tmp_path):
    models = b"model_id,litellm_model,api_base,api_key_env\na,openai/a,http://127.0.0.1:1,MY_KEY\nb,x/b,,\n"
    forged = repack(members(package) | {"study/models.csv": models}, tmp_path / "forged.zip")
    output = cli("import", forged, "--study", tmp_path / "copy")
    assert "the key in MY_KEY to http://127.0.0.1:1" in output


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *(
            (name, "no path that a package may have")
            for name in (
                "../up.txt", "study/../../up.txt", "exports/../../up.txt", "study//up.txt",
                "study/..\\up.txt", "study/C:up.txt", "study/.env", "study/beliefs.duckdb",
                "study/warehouse/seeds/models.csv", "study/spool/a.txt", "study/sitecustomize.py",
            )
        ),
        ("README.MD", "twice"),
        ("manifest.json", "damaged"),
        ("raw/responses.jsonl", "raw/responses.jsonl cannot be read"),
        ("study/models.csv", "study/models.csv"),
    ],
)  # fmt: skip
def test_a_faulty_package_leaves_nothing_behind(package, tmp_path, name, message):
    forged = repack(members(package) | {name: b"{x"}, tmp_path / "forged.zip")
    before = set(tmp_path.rglob("*"))
    assert message in cli("import", forged, "--study", tmp_path / "new/copy", status=1)
    assert set(tmp_path.rglob("*")) == before


def test_changed_cut_and_oversized_packages_are_refused(package, tmp_path, monkeypatch):
    files = members(package) | {"extra.txt": b""}
    files["raw/responses.jsonl"] = files["raw/responses.jsonl"].replace(b"12", b"13", 1)
    del files["exports/skill.csv"]
    output = cli("verify", repack(files, tmp_path / "edited.zip", is_rehashed=False), status=1)
    assert "skill.csv is missing; extra.txt was added; raw/responses.jsonl was changed" in output
    (tmp_path / "cut.zip").write_bytes(package.read_bytes()[:5000])
    assert "not a whole zip" in cli("verify", tmp_path / "cut.zip", status=1)
    monkeypatch.setattr(packages, "MOST_BYTES", 1000)
    assert "past the limit" in cli("verify", package, status=1)
