import shutil
import socket
import subprocess

import pytest

from ingest.readers import archive
from ingest.readers.fetch import fetch_archive
from tests.support import cli, record, write_lines

FILES = {
    "ddca237": ["results/grok-4.20-elasticities-batch15/runs.jsonl"],
    "791b8e3": ["results/gpt-5.4-elasticities-fulltools15-v1/requests.jsonl"],
    "959a9d0": ["results/m-elasticities-batch15/runs.jsonl", "paper/tables/one.csv"],
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))


@pytest.fixture
def repository(tmp_path):
    """A repository with a tag for each pinned commit, and code beside the data."""
    folder = tmp_path / "a repo"

    def git(*arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.check_output(command, cwd=folder, text=True).strip()

    write_lines(folder / "src/code.py", "raise SystemExit")
    git("init", "-q")
    git("config", "uploadpack.allowFilter", "true")
    commits = []
    for tag, names in FILES.items():
        for name in names:
            write_lines(folder / name, record())
        git("add", ".")
        git("commit", "-qm", tag)
        git("tag", tag)
        commits.append(git("rev-parse", "HEAD"))
    return folder, commits


def test_fetches_only_the_data_and_only_once(repository):
    folder, _ = repository
    said = []
    copy = fetch_archive(folder.as_uri(), said.append)
    found = {str(path.relative_to(copy)) for path in copy.rglob("*") if path.is_file()}
    expected = {f"{tag}/{name}" for tag, names in FILES.items() for name in names}
    assert found == expected | {f"959a9d0/{FILES['ddca237'][0]}"}
    assert "3 of 3" in "".join(said)

    shutil.rmtree(folder)
    assert fetch_archive(folder.as_uri(), pytest.fail) == copy


def test_fetches_a_pinned_commit_by_its_id(repository, monkeypatch):
    folder, commits = repository
    monkeypatch.setattr(archive, "COMMITS", commits[:1])
    monkeypatch.setattr(archive, "FOLDERS", [archive.Folder(commits[0], "*", "main")])
    copy = fetch_archive(str(folder), print)
    assert [path.name for path in copy.rglob("*.jsonl")] == ["runs.jsonl"]


def test_without_a_network_it_names_the_alternatives(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/study.git"
        output = cli("reproduce", "--repo", url, "--study", tmp_path / "new", status=1)
    assert all(word in output for word in ("network", "--archive", "beliefs demo"))
    assert not (tmp_path / "new").exists()
