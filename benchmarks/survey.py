"""Time a survey of two models beside people: `python -m benchmarks.survey`."""

import csv
import random
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from benchmarks.measure import measure

_SCORES = {"p05": -1.645, "p25": -0.674, "p50": 0, "p75": 0.674, "p95": 1.645}  # of a normal
_POINTS, _QUANTILES = ["n1", "n2", "n3"], ["n4", "n5", "n6"]
_OPTIONS = {  # the kind, and the picks
    "e1": ("event", ["yes", "no"]),
    "e2": ("event", ["yes", "no"]),
    "o1": ("ordered", ["1", "2", "3", "4", "5"]),
    "o2": ("choice", ["a", "b", "c", "d"]),
}


@click.command()
@click.option("--personas", "sizes", multiple=True, default=(200, 2000), show_default=True)
def main(sizes: tuple[int, ...]) -> None:
    """Print CPU time and peak memory, for synthetic answers to ten questions of every kind."""
    click.echo("| Personas | Import | Build | Report | Site | Largest page |\n" + "|---" * 6 + "|")
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            study = Path(name)
            tables = _write(study, size)
            commands = (["import", *tables, "--register"], ["build"], ["report"])
            costs = [str(measure("beliefs", *command, cwd=study)) for command in commands]
            files = [path for path in (study / "report").rglob("*") if path.is_file()]
            site = sum(path.stat().st_size for path in files)
            page = max(path.stat().st_size for path in files if path.suffix == ".html")
        click.echo(
            f"| {size:,} | {' | '.join(costs)} | {site / 1e6:.1f} MB | {page / 1e6:.1f} MB |"
        )


def _write(study: Path, size: int) -> list[str]:
    """Write the study's files, and return the names of its tables of answers."""
    rng = random.Random(0)
    (study / "study.toml").write_text("is_synthetic = true\n")
    _save(study / "models.csv", [{"model_id": m, "litellm_model": f"x/{m}"} for m in "ab"])
    kinds = dict.fromkeys([*_POINTS, *_QUANTILES], ("number", [""])) | _OPTIONS
    questions = [
        {"quantity_id": key, "name": key, "definition": "Synthetic.", "kind": kind}
        | {"options": "" if kind == "event" else ";".join(picks)}
        for key, (kind, picks) in kinds.items()
    ]
    _save(study / "quantities.csv", questions)

    tables: dict[str, list[dict[str, object]]] = {
        name: [] for name in ("people.csv", "points.csv", "quantiles.csv", "picks.csv")
    }
    for number in range(size):
        age = rng.randint(18, 90)
        person: dict[str, object] = {"persona_id": f"p{number}", "age": age}
        person |= {"income": round(rng.lognormvariate(10, 1)), "sex": rng.choice("fm")}
        person |= {"region": rng.choice("abcdefgh"), "education": rng.choice("abcd")}
        person |= {key: round(rng.gauss(age, 9), 1) for key in (*_POINTS, *_QUANTILES)}
        person |= {key: rng.choice(picks) for key, (_, picks) in _OPTIONS.items()}
        tables["people.csv"].append(person)
        for model in "ab":
            for key, (_, picks) in kinds.items():
                row: dict[str, object] = {"model_id": model, "quantity_id": key}
                row["persona_id"], median = person["persona_id"], rng.gauss(age, 4)
                if key in _OPTIONS:
                    tables["picks.csv"].append(row | {"pick": rng.choice(picks)})
                elif key in _POINTS:
                    tables["points.csv"].append(row | {"point": round(median, 1)})
                else:
                    quantiles = {name: round(median + 5 * z, 2) for name, z in _SCORES.items()}
                    tables["quantiles.csv"].append(row | quantiles)
    for name, rows in tables.items():
        _save(study / name, rows)
    return list(tables)


def _save(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
