"""Time imports of synthetic forecasts, now and earlier: `python -m benchmarks.imports`."""

import os
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.against import ROOT, check_out
from benchmarks.measure import Cost, measure

_LEVELS = [0.01, 0.025, *(n / 20 for n in range(1, 20)), 0.975, 0.99]
_MODELS = 20
_COMPARED_ROWS = 230_000  # the earlier commit takes minutes over more


@click.command()
@click.option("--commit", default="ac4db65", show_default=True)
@click.option("--rows", "sizes", multiple=True, type=int, default=[230_000, 700_000, 2_000_000])
def main(commit: str, sizes: tuple[int, ...]) -> None:
    """Print the CPU time and the memory of a first import, of long tables and of a hub's week."""
    click.echo(f"| Import | Now | At `{commit}` | Ratio of CPU |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        earlier = check_out(commit, folder)
        cases = [(f"A table of {n:,} rows", n, _table(folder, n)) for n in sizes]
        for title, n_rows, path in [*cases, ("A hub's 14,000 forecasts", 0, _hub(folder, 14_000))]:
            now = _import(ROOT, path)
            if n_rows > _COMPARED_ROWS:
                click.echo(f"| {title} | {now} | | |")
                continue
            then = _import(earlier, path)
            click.echo(f"| {title} | {now} | {then} | {now.cpu_seconds / then.cpu_seconds:.2f} |")


def _import(source: Path, path: Path) -> Cost:
    environment = os.environ | {"PYTHONPATH": str(source)}
    measure("beliefs", "import", "--help", env=environment)  # so that Python has compiled it
    study = path.with_name(f"{path.stem}-{source.name}")
    return measure("beliefs", "import", path, "--register", "--study", study, env=environment)


def _quantiles(n_questions: int, seed: int) -> Iterator[tuple[int, str]]:
    draw = random.Random(seed)
    for question in range(n_questions):
        spread = draw.uniform(50, 150)
        yield from ((question, f"{p},{question + spread * p:.3f}") for p in _LEVELS)


def _table(folder: Path, n_rows: int) -> Path:
    with (path := folder / f"{n_rows}.csv").open("w", encoding="utf-8") as file:
        file.write("model_id,quantity_id,quantile,value\n")
        for model in range(_MODELS):
            rows = _quantiles(n_rows // _MODELS // len(_LEVELS), model)
            file.writelines(f"m{model},q{question},{cells}\n" for question, cells in rows)
    return path


def _hub(folder: Path, n_forecasts: int) -> Path:
    header = "reference_date,target,horizon,location,output_type,output_type_id,value\n"
    for model in range(2 * _MODELS):
        path = folder / f"hub/model-output/m{model}/2027-01-02-m{model}.csv"
        path.parent.mkdir(parents=True)
        rows = (
            f"2027-01-02,wk inc,{question % 5},{question // 5:02},quantile,{cells}\n"
            for question, cells in _quantiles(n_forecasts // (2 * _MODELS), model)
        )
        path.write_text(header + "".join(rows), encoding="utf-8")
    return folder / "hub"


if __name__ == "__main__":
    main()
