"""Time synthetic studies of growing size: `python -m benchmarks.scale`."""

import shutil
import tempfile
from pathlib import Path

import click

from benchmarks.measure import measure

_MODELS, _QUANTITIES, _RUNS = 31, 26, 15  # the paper's size
_SIMULATE = """
import pathlib, sys
from beliefs.demo.command import write_demo
from beliefs.demo.simulation import Design
write_demo(pathlib.Path(), Design(*map(int, sys.argv[1:]), seed=0), is_experiment=False)
"""


@click.command()
@click.option(
    "--times", "factors", multiple=True, type=int, default=(1, 10, 100), show_default=True
)
@click.option(
    "--more",
    "ways",
    multiple=True,
    type=click.Choice(["cells", "runs"]),
    default=("cells", "runs"),
    show_default=True,
)
@click.option("--keep", type=click.Path(path_type=Path), help="Copy the last study here.")
def main(factors: tuple[int, ...], ways: tuple[str, ...], keep: Path | None) -> None:
    """Print CPU time and peak memory for import, first build and report, and the sizes."""
    click.echo("| Size | Models × quantities × runs | Import | Build | Report | Database | Site |")
    click.echo("|---|---|---|---|---|---|---|")
    for shape, factor in {_shape(f, way): f for f in factors for way in ways}.items():
        _run(factor, shape, keep)


def _shape(factor: int, way: str) -> tuple[int, int, int]:
    """More cells are more models up to ten times, and more quantities beyond that."""
    if way == "runs":
        return _MODELS, _QUANTITIES, _RUNS * factor
    return _MODELS * min(factor, 10), _QUANTITIES * max(factor // 10, 1), _RUNS


def _run(factor: int, shape: tuple[int, int, int], keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        study = Path(name)
        measure("python", "-c", _SIMULATE, *shape, cwd=study)
        click.echo(f"| {factor}× | {' × '.join(f'{n:,}' for n in shape)} |", nl=False)
        for command in (["import", "synthetic-results"], ["build"], ["report"]):
            click.echo(f" {measure('beliefs', *command, cwd=study)} |", nl=False)
        site = sum(file.stat().st_size for file in (study / "report").rglob("*.*"))
        sizes = ((study / "beliefs.duckdb").stat().st_size, site)
        click.echo("".join(f" {size / 1e6:,.0f} MB |" for size in sizes))
        if keep:
            shutil.copytree(study, keep, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
