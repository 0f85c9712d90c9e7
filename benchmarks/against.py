"""Compare builds with those of an earlier commit: `python -m benchmarks.against ARCHIVE`."""

import itertools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.measure import measure

ROOT = Path(__file__).parents[1]
_ANSWERS = "model_id,quantity_id,p05,p25,p50,p75,p95\n" + "".join(
    f"m{model},q{quantity},1,2,{3 + model + quantity / 7},{6 + run / 5},12\n"
    for model in range(2)
    for quantity in range(4)
    for run in range(15)
)
_STEPS = {"`--quick`": ["--quick"], "full": [], "nothing changed": []}


@click.command()
@click.argument("archive", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--commit", default="ac4db65", show_default=True)
@click.option("--repeats", default=7, show_default=True)
def main(archive: Path, commit: str, repeats: int) -> None:
    """Print the mean CPU time of builds after an edit, taking turns with the earlier commit's."""
    click.echo(f"| Study | Build | CPU | The same at `{commit}` | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        earlier = check_out(commit, folder)
        (folder / "answers.csv").write_text(_ANSWERS)
        for study, start in {
            "The paper": ["reproduce", "--archive", str(archive)],
            "2 models × 4 quantities": ["import", str(folder / "answers.csv"), "--register"],
        }.items():
            times = _time(folder / study, earlier, start, repeats)
            for step, (before, now) in times.items():
                click.echo(
                    f"| {study} | {step} | {now:.1f} s | {before:.1f} s | {now / before:.2f} |"
                )


def check_out(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "archive", "-o", folder / "then.tar", commit], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "then.tar", folder / "then")
    return folder / "then"


def _time(
    folder: Path, earlier: Path, start: Sequence[object], repeats: int
) -> dict[str, list[float]]:
    def beliefs(source: Path, *arguments: object) -> float:
        (study := folder / source.name).mkdir(parents=True, exist_ok=True)
        environment = os.environ | {"PYTHONPATH": str(source)}
        return measure("beliefs", *arguments, "--study", study, env=environment).cpu_seconds

    for source in (earlier, ROOT):
        beliefs(source, *start)
        beliefs(source, "build")
    times = {step: [0.0, 0.0] for step in _STEPS}
    for repeat, (step, options) in itertools.product(range(repeats), _STEPS.items()):
        for index, source in enumerate((earlier, ROOT)):
            if step != "nothing changed":
                edit = f"sentence\nAn edit before the {step} build number {repeat}.\n"
                (folder / source.name / "findings.csv").write_text(edit, encoding="utf-8")
            times[step][index] += beliefs(source, "build", *options) / repeats
    return times


if __name__ == "__main__":
    main()
