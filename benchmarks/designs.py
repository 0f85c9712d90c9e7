"""Time a prompt experiment, and a long list of questions: `python -m benchmarks.designs`."""

import itertools
import random
import tempfile
from pathlib import Path

import click

from benchmarks.measure import measure

_FACTORS = {"wording": "abc", "persona": "ab", "order": "ab"}
_DESIGNS: list[tuple[dict[str, str], list[int]]] = [(_FACTORS, [10, 50, 10]), ({}, [3, 2000, 3])]
_COMMANDS = (
    ["import", "answers.csv", "--register"],
    ["build"],
    ["report"],
    ["priors", "--to", "csv"],
)


@click.command()
def main() -> None:
    """Print CPU time and peak memory for each command, on synthetic answers."""
    click.echo("| Arms × models × quantities × runs | Import | Build | Report | Priors |")
    click.echo("|---|---|---|---|---|")
    for factors, sizes in _DESIGNS:
        with tempfile.TemporaryDirectory() as name:
            n_arms = _write(Path(name), factors, sizes)
            costs = [str(measure("beliefs", *command, cwd=name)) for command in _COMMANDS]
        click.echo(f"| {' × '.join(f'{n:,}' for n in [n_arms, *sizes])} | {' | '.join(costs)} |")
    click.echo(f"\n`import beliefs`: {measure('python', '-c', 'import beliefs').cpu_seconds:.2f} s")


def _write(study: Path, factors: dict[str, str], sizes: list[int]) -> int:
    rng, arms = random.Random(0), list(itertools.product(*factors.values()))
    lines = [",".join([*factors, "model_id,quantity_id,p05,p25,p50,p75,p95"])]
    models, quantities, runs = map(range, sizes)
    for arm, model, quantity, _ in itertools.product(arms, models, quantities, runs):
        quantiles = (f"{x:.4f}" for x in sorted(rng.gauss(model, 3) for _ in range(5)))
        lines.append(",".join([*arm, f"m{model}", f"q{quantity}", *quantiles]))
    (study / "answers.csv").write_text("\n".join(lines))
    (study / "study.toml").write_text(f"runs = {sizes[-1]}\nis_synthetic = true\n")
    if factors:
        levels = (f"{name},{x},Say {x}." for name, own in factors.items() for x in own)
        (study / "factors.csv").write_text("\n".join(["factor,level,clarification", *levels]))
    return len(arms)


if __name__ == "__main__":
    main()
