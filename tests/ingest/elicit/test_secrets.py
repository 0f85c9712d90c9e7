"""Secrets are planted in every column that can hold one, and looked for in all that comes out."""

import base64
import html
import io
import json
import random
import re
import string
import zipfile

import pyarrow.parquet as pq
import pytest

from tests.provider import Act, failure
from tests.support import cli, read_csv, reply, write_csv, write_lines
from warehouse.study.registries import Arm, Context, FactorLevel, Model, Quantity

PERSON, QUESTION = "user_5f8a3b2c1d9e", "team_attendance2027"
FORMS = ["sk-proj-{}", "gsk_{}", "org-{}", "https://me:a!{}@example.org/", "/home/{}/notes"]
FORMS += ["https://example.org/?a=1&subscription-key={}", "in the environment"]
FREE_TEXT = {
    Model: "name organization country system_message provider_path max_tokens_note reasoning_note notes",
    Quantity: "name definition unit notes",
    Context: "context notes",
    Arm: "system_message clarification notes",
    FactorLevel: "system_message clarification notes",
}


class Planter:
    def __init__(self, monkeypatch):
        self.random, self.planted, self.monkeypatch = random.Random(0), [], monkeypatch

    def bare(self):
        self.planted.append("7" + "".join(self.random.choices(string.ascii_letters, k=31)))
        return self.planted[-1]

    def text(self):
        """Each form comes in turn, after words or a line break."""
        form, secret = FORMS[len(self.planted) % len(FORMS)], self.bare()
        if "{}" not in form:
            self.monkeypatch.setenv(f"N{len(self.planted)}_API_KEY", secret)
            form = "{}"
        return self.random.choice(["Use ", "Use\n"]) + form.format(secret)

    def row(self, kind):
        return {column: self.text() for column in [*FREE_TEXT[kind].split(), "my_own_column"]}

    def found_in(self, content):
        """Undo HTML's and LaTeX's escapes and line breaks, and look for either end of a secret."""
        text = html.unescape(content.decode(errors="replace"))
        text = re.sub(r"\\(allowbreak|hspace\{\w+\}|-)|[^A-Za-z0-9]", "", text).lower()
        return [s for s in self.planted if s[:12].lower() in text or s[-12:].lower() in text]


def readable(name, content):
    if name.endswith(".parquet"):
        return repr(pq.read_table(io.BytesIO(content)).to_pylist()).encode()
    if name.endswith("rejected_lines.jsonl"):
        return b"".join(base64.b64decode(json.loads(x)["content"]) for x in content.splitlines())
    return content


@pytest.mark.slow
def test_no_secret_gets_out_and_the_package_rebuilds(
    study, provider, register, elicit, monkeypatch, tmp_path
):
    plant = Planter(monkeypatch)
    address = (
        f"http://me:a!{plant.bare()}@127.0.0.1:1/v1?access_token={plant.bare()}&x={plant.bare()}"
    )
    options = {"stop": [plant.text()], "extra_body": {"auth": {"password": plant.bare()}}}
    asked = plant.row(Model) | {"request_options": json.dumps(options)}
    person = {"model_id": PERSON, "litellm_model": "none"}
    unasked = {"model_id": "far", "api_base": address, "api_key_env": "K" + plant.bare()}
    register(asked, person, unasked)
    write_lines(study / "study.toml", f"title = {json.dumps(plant.text())}", "runs = 2")
    write_csv(study / "quantities.csv", [{"quantity_id": QUESTION} | plant.row(Quantity)])
    write_csv(study / "arms.csv", [{"arm": "other", "prompt": "own.txt"} | plant.row(Arm)])
    write_csv(study / "context.csv", [{"quantity_id": QUESTION} | plant.row(Context)])
    levels = [{"level": "plain"}, {"level": "told"} | plant.row(FactorLevel)]
    write_csv(study / "factors.csv", [{"factor": "f"} | level for level in levels])
    turns = (f"Guess $name. {plant.text()}", "--- turn ---", plant.text(), "$clarification")
    write_lines(study / "own.txt", *turns)

    def answer(request):
        stated = json.loads(reply([1, 2, 3 + len(provider.requests) / 99, 5, 6]))
        words = {"citations": [plant.text()], "reasoning_summary": plant.text()}
        return Act(json.dumps(stated | words))

    provider.script, provider.otherwise = [failure(400, plant.text())], answer
    printed = [elicit("--all-arms", "--dry-run", status=1)]
    printed.append(elicit("--model", "m", status=1))
    printed.append(elicit("--all-arms", "--model", "m", runs=2))
    stated = {"model_id": PERSON, "quantity_id": QUESTION, "p05": 1, "p50": 3, "p95": 9}
    table = write_csv(tmp_path / "people.csv", [stated | {"p25": 2, "p75": 4}])
    printed.append(cli("import", table, "--study", study))
    bad = write_lines(tmp_path / "runs.jsonl", "{" + json.dumps(plant.text()))
    printed.append(cli("import", bad, "--study", study, status=1))
    package = tmp_path / "study.zip"
    reading = (["show", QUESTION], ["show", QUESTION, "--model", "m"], ["priors", "--to", "pymc"])
    for command in (["build"], ["report"], ["status"], *reading, ["pack", "-o", package]):
        printed.append(cli(*command, "--study", study))
    assert re.search(
        r"Masked.* \d+ account ids, \d+ home folders, \d+ keys, \d+ logins", printed[-1]
    )
    printed.append(cli("import", package, "--study", tmp_path / "copy"))

    outputs = {f"terminal {n}": text.encode() for n, text in enumerate(printed)}
    for file in [*study.glob("exports/*"), *study.glob("report/**/*.*")]:
        if file.suffix != ".png" and file.name != "vega.js":
            outputs[str(file)] = file.read_bytes()
    with zipfile.ZipFile(package) as archive:
        outputs |= {name: archive.read(name) for name in archive.namelist()}
    leaks = {name: plant.found_in(readable(name, content)) for name, content in outputs.items()}
    assert {name: found for name, found in leaks.items() if found} == {}
    assert len(plant.found_in((study / "models.csv").read_bytes())) == 15

    copied = read_csv(tmp_path / "copy/models.csv")
    assert (copied[1]["model_id"], copied[2]["api_base"]) == (PERSON, "http://127.0.0.1:1/v1")
    assert QUESTION.encode() in outputs["raw/responses.jsonl"]
    # A package's tables are rebuilt from its masked replies, as `verify` does.
    for name in [name for name in outputs if name.startswith("exports/") and "index" not in name]:
        assert name.endswith(".parquet") or outputs[name] == outputs[str(study / name)]
    rebuilt = pq.read_table(io.BytesIO(outputs["exports/runs.parquet"])).to_pylist()
    assert [len(run["earlier_turns"]) for run in rebuilt if run["arm"] == "other"] == [1, 1]


def test_a_message_that_shortens_a_setting_shows_no_part_of_a_key(register, elicit, monkeypatch):
    plant = Planter(monkeypatch)
    elicit()
    register({"system_message": f"{'Word ' * 8}sk-{plant.bare()}"})
    output = elicit(runs=2, status=1)
    assert ("is now Word" in output, plant.found_in(output.encode())) == (True, [])


def test_a_colleagues_address_is_pointed_out_without_its_password(
    study, register, elicit, tmp_path
):
    elicit()
    register({"api_base": "http://me:hunter2@127.0.0.1:1/v1?sig=hunter2"})
    (ours := tmp_path / "ours").mkdir()
    output = cli("import", study, "--register", "--study", ours)
    assert ("to http://127.0.0.1:1/v1." in output, "hunter2" in output) == (True, False)
