"""Time `beliefs elicit` against the loopback provider: `python -m benchmarks.elicit`."""

import importlib
import statistics
import tempfile
from pathlib import Path

import click

from benchmarks.measure import measure

MODELS = (
    "openai/gpt-5.4",
    "anthropic/claude-sonnet-4-6",
    "gemini/gemini-3.5-flash",
    "openrouter/a/b",
)


@click.command()
@click.option("--requests", "n_requests", default=1000, show_default=True)
def main(n_requests: int) -> None:
    """Print the CPU time of one more request: a long run's less a short one's, per request."""
    click.echo("| Route | Start-up | Per request |\n|---|---|---|")
    with importlib.import_module("tests.provider").Provider() as provider:
        for model in MODELS:
            short, long = (_cpu(model, provider.url, n) for n in (1, n_requests + 1))
            click.echo(f"| {model} | {short:.1f} s | {(long - short) / n_requests * 1000:.1f} ms |")
    helps = [measure("beliefs", "--help").cpu_seconds for _ in range(5)]
    click.echo(f"\n`beliefs --help`: {statistics.median(helps):.2f} s")


def _cpu(model: str, url: str, n_runs: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        study = Path(name)
        measure("beliefs", "init", study)
        (study / "models.csv").write_text(f"model_id,litellm_model,api_base\nm,{model},{url}\n")
        selection = ("--quantity", "top1_mean_2021", "--runs", n_runs)
        return measure("beliefs", "elicit", "--yes", *selection, cwd=study).cpu_seconds


if __name__ == "__main__":
    main()
