"""The wheel, unpacked away from the checkout."""

from pathlib import Path

from tests.support import read_csv, run


def test_the_wheel_runs_the_demo_and_writes_nothing_into_itself(wheel, tmp_path):
    site = Path(wheel["PYTHONPATH"])
    before = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
    options = {"cwd": tmp_path, "env": wheel}

    assert str(site) in run(
        "python", "-c", "import warehouse; print(warehouse.__file__)", **options
    )
    run("beliefs", "init", "example", **options)
    run("beliefs", "demo", "--models", 1, "--quantities", 3, "--runs", 1, **options)
    assert len(read_csv(tmp_path / "demo/exports/index.csv")) > 10
    assert (tmp_path / "demo/report/index.html").exists()
    assert {path: path.stat().st_mtime_ns for path in site.rglob("*")} == before
