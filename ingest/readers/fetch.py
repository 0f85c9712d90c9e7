"""Fetch the data files of the pinned commits into a cache, laid out as an archive copy."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from ingest.readers import archive
from ingest.storage.loader import text_hash
from warehouse.errors import StudyError

_ALTERNATIVES = (
    "Without a network, give an unpacked copy with --archive DIR, or try `beliefs demo`."
)


def fetch_archive(repository: str, say: Callable[[str], None]) -> Path:
    """Return the cached copy of a repository's archive, fetching the commits that it lacks."""
    if Path(repository).exists():
        repository = Path(repository).resolve().as_uri()
    cache = user_cache_path("beliefs") / "archives" / text_hash(repository)[:12]
    cache.mkdir(parents=True, exist_ok=True)
    for number, commit in enumerate(archive.COMMITS, start=1):
        target = cache / archive.short(commit)
        if not target.exists():
            say(f"Fetching commit {target.name} ({number} of {len(archive.COMMITS)})")
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                _check_out(repository, commit, Path(scratch), say)
                (Path(scratch) / "files").rename(target)
    return cache


def _check_out(repository: str, commit: str, scratch: Path, say: Callable[[str], None]) -> None:
    """Make a sparse checkout from a clone without blobs, so that only data files travel."""
    if not shutil.which("git"):
        raise StudyError("Fetching the archive needs git. Install it, or use --archive DIR.")
    (scratch / "files").mkdir()
    environment = os.environ | {
        "GIT_DIR": str(scratch / "git"),
        "GIT_WORK_TREE": str(scratch / "files"),
        "GIT_INDEX_FILE": str(scratch / "index"),
        "GIT_TERMINAL_PROMPT": "0",
    }

    def git(*arguments: str, may_fail: bool = False) -> bool:
        command = ["git", "-c", "core.autocrlf=false", "-c", "core.symlinks=false", *arguments]
        result = subprocess.run(
            command,
            cwd=scratch / "files",
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode and not may_fail:
            cause = result.stderr.strip().partition("\n")[0].removeprefix("fatal: ").rstrip(".")
            raise StudyError(f"Could not fetch commit {commit[:7]}: {cause}. {_ALTERNATIVES}")
        return not result.returncode

    git("init")
    git("remote", "add", "--", "origin", repository)
    git("ls-remote", "origin", "HEAD")
    git("sparse-checkout", "set", "--no-cone", *(f"/{p}" for p in archive.wanted_paths(commit)))
    fetch = ("fetch", "--depth=1", "--filter=blob:none", "origin")
    if not git(*fetch, commit, may_fail=True):
        say(f"  The commit is not there; trying a tag or branch named {archive.short(commit)}")
        git(*fetch, archive.short(commit))
    git("checkout", "--detach", "FETCH_HEAD")
    sizes = [file.stat().st_size for file in (scratch / "files").rglob("*") if file.is_file()]
    say(f"  {len(sizes)} files, {sum(sizes) / 1e6:.1f} MB")
