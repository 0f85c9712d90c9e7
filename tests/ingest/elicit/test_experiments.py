"""Factors and rounds, from `elicit` to the tables."""

import json
import random
import re

import pytest

from tests.provider import Act
from tests.support import cli, query, read_csv, reply, value, write_lines
from warehouse.study.folder import StudyFolder

FACTORS = """factor,level,prompt,system_message,temperature
wording,plain,,,
wording,casual,prompts/casual.txt,,
persona,none,,,
persona,skeptic,,You are a skeptical economist.,
temperature,0,,,0
temperature,1,,,1"""


@pytest.fixture
def design(study):
    write_lines(study / "factors.csv", FACTORS)
    write_lines(study / "prompts/casual.txt", "Hey, guess $name as JSON with $keys.")
    rows = (f"q{n},Number {n},A number." for n in range(8))
    write_lines(study / "quantities.csv", "quantity_id,name,definition", *rows)


@pytest.mark.slow
def test_planted_effects_are_recovered_and_rounds_follow(study, design, provider, elicit):
    rng, drift = random.Random(0), 0

    def answer(request):
        text = str(request.body["messages"])
        unit = 10.0 ** int(re.search(r"Number (\d)", text)[1])
        median = 20 + rng.gauss(0, 0.05) + 1 * ("Hey" in text) + drift
        half = 2 * (1.5 if "skeptical" in text else 1) * rng.lognormvariate(0, 0.03)
        quantiles = [unit * (median + half * z) for z in (-1, -0.4, 0, 0.4, 1)]
        return Act(reply(quantiles), served=f"build-{drift}")

    provider.otherwise = answer
    shown = elicit("--all-arms", "--dry-run", runs=2)
    assert (shown.count("--- Prompt"), "128 answers are missing in 8 arms" in shown) == (2, True)
    assert len(shown.splitlines()) < 48
    elicit("--all-arms", "--concurrency", 1, runs=2)
    drift = 2
    elicit(
        "--round", "2027-03", "--arm", "main", "--arm", "wording=casual", "--concurrency", 1, runs=2
    )
    assert len(provider.requests) == 128 + 32
    assert "leading with the round 2027-03" in cli("build", cwd=study)

    rows = query(
        study, "select factor, outcome, effect, p_holm < 0.05 from effects where model_id is null"
    )
    effects = {(factor, outcome): effect for factor, outcome, effect, _ in rows}
    assert {row[:2] for row in rows if row[3]} == {
        ("wording", "position"),
        ("persona", "spread"),
        ("round", "position"),
    }
    width = value(study, "select yardstick from panel_quantities where quantity_id = 'q0'")
    assert (
        effects["wording", "position"] * width,
        effects["round", "position"] * width,
    ) == pytest.approx((1, 2), rel=0.05)
    assert effects["persona", "spread"] == pytest.approx(1.5, rel=0.02)
    assert (
        value(study, "select distinct served_model_change from effects where factor = 'round'")
        == "build-0, then build-2"
    )
    files = [row["file"] for row in read_csv(study / "exports/index.csv")]
    assert {"effects.csv", "variance-shares.csv"} < set(files)
    assert not any(name.startswith("arm-comparison") for name in files)

    assert re.search(
        r"round 2027-03 \(the latest\)(?s:.*)Pool of 1 +2 +2[12]",
        cli("show", "q0", "--study", study),
    )
    path = cli("show", "q0", "--over", "round", "--study", study)
    assert re.search(r"first +2 +(19|20)(?s:.*)2027-03 +2 +2[12](?s:.*)served as build-2", path)
    assert "round first," in cli("priors", "--to", "csv", "--round", "first", "--study", study)


def test_a_new_level_buys_only_what_is_new(study, design, provider, elicit):
    elicit("--all-arms", "--quantity", "q0")
    write_lines(study / "factors.csv", FACTORS, "temperature,2,,,2")
    assert "Filled 4 of 4" in elicit("--all-arms", "--quantity", "q0")
    assert {request.body["temperature"] for request in provider.requests[8:]} == {2}


@pytest.mark.parametrize(
    ("name", "levels", "advice"),
    [
        ("ollama_chat/small", "reasoning_effort\nx,a,low\nx,b,high", "low as high"),
        (
            "anthropic/claude-haiku-4-5",
            "reasoning_effort\nx,a,\nx,b,none",
            "the same request in main and x=b",
        ),
        (
            "anthropic/claude-sonnet-4-6",
            "mechanism\nx,a,\nx,b,json_object",
            "would send mechanism None",
        ),
        ("openai/gpt-5.5", "temperature\nx,a,1\nx,b,0.2", "temperature"),
    ],
)
def test_a_level_that_a_model_would_not_get_stops_everything(
    study, provider, register, elicit, name, levels, advice
):
    register({}, {"model_id": "odd", "litellm_model": name})
    write_lines(study / "factors.csv", f"factor,level,{levels}")
    output = elicit("--all-arms", status=1)
    assert ("Nothing was sent, since odd" in output, advice in output, provider.requests) == (
        True,
        True,
        [],
    )


def test_opening_a_round_closes_the_earlier_ones(study, provider, register, elicit):
    write_lines(study / "prompt.txt", "It is $round. Guess $name.")
    assert "--round NAME" in elicit(status=1)
    elicit("--round", "May")
    elicit("--round", "June", "--dry-run")
    assert StudyFolder.open(study).rounds == ["May"]
    register({}, {"model_id": "later"})
    elicit("--round", "June", "--model", "m")
    assert "was closed" in elicit("--round", "May", status=1)
    status = cli("status", "--study", study)
    assert re.findall(r"(?m)^(\S+) +(m|later) +(\d+) +(\d+)", status) == [
        ("main", "m", "1", "0"), ("round=June", "m", "1", "14"), ("round=June", "later", "0", "15")
    ]  # fmt: skip
    elicit()
    assert [r.body["messages"][0]["content"][:10] for r in provider.requests] == [
        "It is May.",
        *["It is June"] * 2,
    ]
    register({"temperature": 1})
    assert "temperature was not set" in elicit("--round", "July", status=1)
    register()
    write_lines(study / "prompt.txt", "It is $round. Estimate $name.")
    assert "The prompt has changed" in elicit("--round", "July", status=1)


def test_an_import_names_its_levels_and_its_round(study, design, tmp_path):
    header = "model_id,quantity_id,p05,p50,p95,Persona,temperature"
    file = write_lines(
        tmp_path / "a.csv", header + ",round", "m,q0,1,2,3,,0,w10", "m,q0,1,2,3,Skeptic,1.0,w2"
    )
    assert "--register" in cli("import", file, "--study", study, status=1)
    cli("import", file, "--register", "--study", study)
    stored = query(study, "select condition from raw.responses order by all")
    assert [json.loads(text) for (text,) in stored] == [
        {"arm": "main", "persona": persona, "round": name, "temperature": t, "wording": "plain"}
        for persona, name, t in [("none", "w10", "0"), ("skeptic", "w2", "1")]
    ]
    file = write_lines(tmp_path / "b.csv", header, "m,q1,1,2,3,none,0")
    assert "say which one" in cli("import", file, "--study", study, status=1)
    assert "(arms: round=w2)" in cli("import", file, "--round", "w2", "--study", study)
    file = write_lines(tmp_path / "c.csv", header, "m,q1,1,2,3,cynic,0")
    assert "line 2: persona is 'cynic', which factors.csv lacks" in cli(
        "import", file, "--study", study, status=1
    )
