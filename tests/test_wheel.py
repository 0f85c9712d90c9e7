"""The wheel, unpacked away from the checkout."""

import os
import zipfile

from tests.support import ROOT, read_csv, run


def test_the_wheel_runs_the_demo_and_writes_nothing_into_itself(tmp_path):
    run("hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    before = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    options = {"cwd": tmp_path, "env": environment}

    assert str(site) in run(
        "python", "-c", "import warehouse; print(warehouse.__file__)", **options
    )
    run("beliefs", "init", "example", **options)
    run("beliefs", "demo", "--models", 1, "--quantities", 3, "--runs", 1, **options)
    assert len(read_csv(tmp_path / "demo/exports/index.csv")) > 10
    assert (tmp_path / "demo/report/index.html").exists()
    assert {path: path.stat().st_mtime_ns for path in site.rglob("*")} == before
