"""Time the paper's study: `python -m benchmarks.paper ARCHIVE`."""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import click

from benchmarks.measure import Cost, measure

ROOT = Path(__file__).parents[1]


@click.command()
@click.argument("archive", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--repeats", default=3, show_default=True)
def main(archive: Path, repeats: int) -> None:
    """Import and build in fresh copies of the project, and print each step's median cost."""
    costs: dict[str, list[Cost]] = defaultdict(list)
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            shutil.copytree(ROOT / "warehouse", root / "warehouse")
            for file in ("dbt_project.yml", "profiles.yml", "selectors.yml"):
                shutil.copy(ROOT / file, root)
            costs["import"].append(measure("beliefs", "import", archive, cwd=root))
            sizes = []
            for step in ("first `dbt build`", "later `dbt build`"):
                costs[step].append(measure("dbt", "build", cwd=root))
                sizes.append((root / "beliefs.duckdb").stat().st_size / 1e6)
    click.echo("| Step | CPU and peak memory | Range of CPU |\n|---|---|---|")
    for step, found in costs.items():
        found.sort(key=lambda cost: cost.cpu_seconds)
        span = f"{found[0].cpu_seconds:.1f} to {found[-1].cpu_seconds:.1f} s"
        click.echo(f"| {step} | {found[len(found) // 2]} | {span} |")
    click.echo(f"\nDatabase: {sizes[0]:.1f} MB after one build, {sizes[1]:.1f} MB after two.")


if __name__ == "__main__":
    main()
