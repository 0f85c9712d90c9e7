"""Seeded sequences of commands and edits, after which each answer must still be what it was."""

import json
import random
import re
import shutil
from collections import Counter

import pytest
from click.testing import CliRunner

from beliefs.cli import main
from ingest.storage.opening import open_study
from tests.provider import Act
from tests.support import cli, read_csv, reply, write_csv, write_lines
from warehouse.study.folder import StudyFolder
from warehouse.study.history import read_history

# A level or a round is known by the number in its name, which no renaming changes.
SETTINGS = {"persona": "system_message", "frame": "clarification"}


class Copy:
    """One copy of a study, and what its owner may do to it."""

    def __init__(self, folder, rng, provider):
        self.folder, self.rng, self.provider = folder, rng, provider

    def attempt(self, *arguments):
        arguments = [*map(str, arguments), "--study", str(self.folder)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def edit(self, name, change):
        rows = read_csv(self.folder / name)
        change(rows)
        write_csv(self.folder / name, rows)

    def shuffle(self):
        for name in ("models.csv", "quantities.csv", "factors.csv", "arms.csv", "context.csv"):
            self.edit(name, self.rng.shuffle)

    def shuffle_rounds(self):
        """That is refused, unless the answered rounds happen to keep their order."""
        before = (self.folder / "rounds.csv").read_bytes()
        self.edit("rounds.csv", self.rng.shuffle)
        if (result := self.attempt("status")).exit_code:
            assert "was opened first" in result.output
            (self.folder / "rounds.csv").write_bytes(before)

    def insert(self):
        factor, number = self.rng.choice(list(SETTINGS)), self.rng.randint(1, 3)
        for name, row in (("factors.csv", level(factor, number)), ("rounds.csv", month(number))):
            rows = read_csv(self.folder / name)
            if all((r.get("factor"), number_in(r)) != (row.get("factor"), number) for r in rows):
                rows.insert(self.rng.randint(0, len(rows)), row)
                write_csv(self.folder / name, rows)

    def rename(self):
        def change(rows):
            row = self.rng.choice(rows)
            key = "level" if "level" in row else "round"
            row |= {"former_ids": f"{row['former_ids']};{row[key]}", key: f"{row[key]}x"}

        self.edit(self.rng.choice(["factors.csv", "rounds.csv"]), change)

    def exclude(self):
        def change(rows):
            row = self.rng.choice([row for row in rows if number_in(row)] or [{}])
            row["is_excluded"] = "" if row.get("is_excluded") else "true"

        self.edit(self.rng.choice(["factors.csv", "rounds.csv"]), change)

    def lose_the_database(self):
        (self.folder / "beliefs.duckdb").unlink(missing_ok=True)

    def elicit(self):
        """Nothing may be bought that this copy has."""
        held, n_before = Counter(map(repr, self.answers())), len(self.provider.requests)
        self.attempt("elicit", "--yes", "--all-arms")
        bought = [repr(asked(request)) for request in self.provider.requests[n_before:]]
        assert len(set(bought)) == len(bought)
        assert not held.keys() & bought

    def answers(self):
        """Check each answer's arm against the request that produced it, and return what they asked."""
        study = StudyFolder.open(self.folder)
        with open_study(study) as connection:
            design = study.with_history(read_history(connection)).design
            rows = connection.sql("select condition, record ->> 'raw_response' from raw.responses")
            rows = rows.fetchall()
        found = []
        for condition, text in rows:
            request = asked(self.provider.requests[int(json.loads(text)["quantiles"]["p95"])])
            arm = design.all_arms[design.arm_of(condition)]
            labels = {
                f: int(re.search(r"\d", n)[0]) for f, n in arm.condition.items() if f != "arm"
            }
            assert labels == {factor: request[factor] for factor in labels}
            assert (arm.condition["arm"] == "cold") == request["is_cold"]
            found.append(request)
        return found


def level(factor, number):
    about = {"factor": factor, "level": f"l{number}", "former_ids": "", "is_excluded": ""}
    return about | {SETTINGS[factor]: f"{factor} {number}."}


def month(number):
    return {"round": f"r{number}", "former_ids": "", "is_excluded": ""}


def number_in(row):
    return int((row.get("level") or row["round"])[1])


def asked(request):
    text = str(request.body["messages"])
    levels = {f: int(re.search(rf"{f} (\d)", text)[1]) for f in (*SETTINGS, "round")}
    return levels | {"is_cold": "temperature" in request.body}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_no_edit_or_merge_relabels_an_answer_or_buys_it_again(
    study, provider, register, tmp_path, seed
):
    rng = random.Random(seed)
    provider.otherwise = lambda request: Act(reply([-4, -3, -2, -1, len(provider.requests) - 1]))
    register({}, {"model_id": "person", "litellm_model": "none"})
    write_lines(study / "study.toml", "runs = 1")
    write_lines(study / "arms.csv", "arm,temperature", "cold,0")
    write_csv(study / "factors.csv", [level(factor, n) for factor in SETTINGS for n in (0, 1)])
    write_csv(study / "rounds.csv", [month(0)])
    rows = (f"q,r{n},It is round {n}." for n in range(4))
    write_lines(study / "context.csv", "quantity_id,round,context", *rows)
    copies = [Copy(each, rng, provider) for each in (study, shutil.copytree(study, tmp_path / "b"))]
    copies[1].shuffle()
    for copy in copies:
        copy.elicit()
    cli("import", copies[1].folder, "--study", study)

    edits = ["shuffle", "shuffle_rounds", "insert", "rename", "exclude", "lose_the_database"]
    for _ in range(12):
        here, there = rng.sample(copies, 2)
        before = Counter(map(repr, here.answers()))
        getattr(here, rng.choice(edits))()
        assert Counter(map(repr, here.answers())) == before
        if rng.random() < 0.4:
            here.elicit()
        elif not here.attempt("import", there.folder).exit_code:
            assert set(map(repr, here.answers())) >= set(map(repr, there.answers()))
    assert len(provider.requests) > 10
