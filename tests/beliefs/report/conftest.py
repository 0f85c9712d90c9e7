"""Two surveys with their reports: one beside people, and one that has only personas."""

import shutil

import pytest

from tests.conftest import HOSTILE
from tests.provider import Act, Provider
from tests.support import cli, reply, run, write_csv, write_lines

N_PLAYED = 12


@pytest.fixture(scope="session")
def surveyed(once, survey):
    def make(folder):
        shutil.copytree(survey, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.txt"))
        return cli("report", "--study", folder)

    return once("reported survey", make)


@pytest.fixture(scope="session")
def played(once):
    """One model, asked in two turns. A persona's median is its age, and half have a hostile job."""

    def answer(request):
        first, *later = (message["content"] for message in request.body["messages"])
        age = int(first.split()[2])
        return Act(reply([age - 9, age - 2, age, age + 2, age + 9]) if later else HOSTILE)

    def make(folder):
        write_lines(
            folder / "quantities.csv", "quantity_id,name,definition,unit", "q,Q,A sum.,euros"
        )
        write_lines(folder / "prompt.txt", "You are $age and $job.", "--- turn ---", "$name?")
        personas = [
            {"persona_id": f"<b>{n}", "age": 20 + 3 * n, "job": HOSTILE if n % 2 else "cook"}
            for n in range(N_PLAYED)
        ]
        write_csv(folder / "personas.csv", personas)
        with Provider() as provider:
            provider.otherwise = answer
            model = {"model_id": "m", "litellm_model": "openai/m", "api_base": provider.url}
            write_csv(folder / "models.csv", [model])
            run("beliefs", "elicit", "--yes", cwd=folder)
        return cli("build", cwd=folder) + cli("report", "--study", folder)

    return once("played", make)
