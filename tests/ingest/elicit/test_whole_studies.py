"""From `init` through `elicit` to the tables."""

import json
import os
import re
import shutil
import zipfile

import pytest

from ingest.readers.package import is_dbt_file
from tests.provider import GOOD, Act, failure
from tests.support import (
    cli,
    exported,
    query,
    read_csv,
    reply,
    run,
    shared,
    value,
    write_csv,
    write_lines,
)


@pytest.mark.slow
def test_a_study_about_anything_gets_the_tables_that_apply(tmp_path, provider, monkeypatch):
    cli("init", study := tmp_path / "mine")
    assert "exists already" in cli("init", study, status=1)
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, "a-loopback-key")
    write_csv(
        study / "models.csv",
        [row | {"api_base": provider.url} for row in read_csv(study / "models.csv")],
    )
    firm = {"arm": "Firm tone", "quantities": "top1_threshold_2035", "clarification": "Be firm."}
    write_csv(study / "arms.csv", [firm | {"prompt": "firm.txt"}])
    write_lines(study / "firm.txt", "Ready?", "--- turn ---", "$name", "$clarification")
    provider.script = [
        failure(500),
        Act(None, "length"),
        Act(GOOD[:-1] + ', "x": "\ud83d"}', served="new"),
    ]
    provider.otherwise = lambda request: Act(
        reply([1, 2, 3 + len(provider.requests) % 7 / 10, 4, 5])
    )
    cli("elicit", "--study", study, "--yes", "--budget", 5)
    answer = provider.otherwise
    provider.otherwise = lambda request: (
        answer(request) if b"Be firm" in request.raw else Act("Yes.")
    )
    cli("elicit", "--study", study, "--yes", "--arm", "Firm tone")
    cli("build", cwd=study)

    assert query(study, "select count(*), min(n_runs), max(n_runs) from cells") == [(10, 15, 15)]
    files = {row["file"].removesuffix(".csv") for row in read_csv(study / "exports/index.csv")}
    assert files >= {
        "model-overview-all",
        "quantity-disagreement-all",
        "harness-disclosure",
        "skill",
    }
    assert any(name.startswith("arm-comparison-firm-tone") for name in files)
    assert not any(name.endswith("appendix") for name in files)
    assert sorted(query(study, "select failure_class, n_attempts from failures")) == [
        ("budget_exhausted", 1),
        ("server_error", 1),
    ]
    assert (
        value(study, "select count(*) from data_issues where issue = 'served_model_changed'") == 1
    )
    assert value(study, "select sum(n_redrawn_runs) from redraw_effects") == 2
    assert value(study, "select bool_and(cost_usd > 0) from costs")
    assert query(study, "select distinct arm, earlier_turns from runs order by arm") == [
        ("Firm tone", [{"prompt_text": "Ready?", "response_text": "Yes."}]),
        ("main", None),
    ]
    assert query(study, "select distinct n_requests from costs where arm != 'main'") == [(2 * 15,)]


def test_one_new_row_makes_it_32_models_and_a_package_that_rebuilds(
    paper, provider, wheel, tmp_path
):
    root = shutil.copytree(paper, tmp_path / "root")
    with (root / "warehouse/seeds/models.csv").open("a") as file:
        file.write(f"new,openai/new,Newcomer,,,,,,{provider.url},,,,,,8\r\n")
    cli("elicit", "--study", root, "--yes")
    output = run("dbt", "build", cwd=root)
    assert " WARN=0 " in output
    assert "Wrote " in "".join(output.splitlines()[-12:])

    archived = shared("study-archive/959a9d0/results/gpt-5.5-elasticities-batch15/runs.jsonl")
    majority = {json.loads(line)["prompt"] for line in archived.read_text().splitlines()}
    assert {request.body["messages"][0]["content"] for request in provider.requests} == majority
    for name in (
        "model-overview-labor-tax",
        "toy-top-rate-labor-tax",
        "harness-disclosure",
        "resampling-stability",
    ):
        models = [row["Model"] for row in read_csv(root / f"exports/{name}.csv")]
        assert (len(models), "Newcomer" in models) == (32, True)

    # `pack` rebuilds the tables from the replies, here from a wheel. Plain dbt wrote the same bytes.
    run("beliefs", "pack", "-o", "study.zip", "--study", root, cwd=tmp_path, env=wheel)
    with zipfile.ZipFile(tmp_path / "study.zip") as package:
        assert not any(is_dbt_file(name.removeprefix("study/")) for name in package.namelist())
        for name, content in exported(root).items():
            assert package.read(f"exports/{name}") == content, name

    with (root / "warehouse/seeds/arms.csv").open("a") as file:
        file.write("flipped,main,new,,,,,,true\n")
    shown = cli("elicit", "--study", root, "--arm", "flipped", "--dry-run")
    assert re.findall("--- Prompt .*(and likewise for 2 more)", shown) == [
        "and likewise for 2 more"
    ]
    assert shown.index("ε < 0") < shown.index("ε > 0")


@pytest.mark.skipif(
    "BELIEFS_LOCAL_MODEL" not in os.environ, reason="opt in: see docs/contributing.md"
)
def test_a_real_local_model(tmp_path):
    cli("init", study := tmp_path / "real")
    model = {
        "model_id": "smol",
        "litellm_model": "openai/smol",
        "api_base": os.environ["BELIEFS_LOCAL_MODEL"],
    }
    write_csv(study / "models.csv", [model | {"max_tokens": 400}])
    levels = ("persona,none,,", "persona,skeptic,Be skeptical.,", "heat,low,,0.5", "heat,high,,1")
    write_lines(study / "factors.csv", "factor,level,system_message,temperature", *levels)
    options = ("--all-arms", "--yes", "--runs", 2, "--concurrency", 2)
    print(run("beliefs", "elicit", *options, cwd=study, status=(0, 1)))
    print(cli("build", cwd=study))
    print(query(study, "select parse_status, is_reordered, count(*) from runs group by all"))
    assert value(study, "select count(*) from runs where is_usable") >= 6
    print((study / "exports/effects.md").read_text())
    assert {row["factor"] for row in read_csv(study / "exports/effects.csv")} == {"persona", "heat"}
