"""Studies that are built once for all tests and workers. A test that changes one copies it."""

import gc
import json
import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.forking import CAN_FORK, Forking
from tests.support import KEYS, ROOT, cli, record, reply, run, shared, write_csv, write_lines
from tests.surveys import write_survey
from warehouse.building import dbt_run

gc.set_threshold(200_000, 50, 100)  # LiteLLM and dbt load many objects that never become garbage
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses a built study is slow. Other slow tests say so themselves."""
    for item in items:
        # `request` is how a test takes a built study by its name.
        fixtures = getattr(item, "fixturenames", ())
        if "once" in fixtures or ("request" in fixtures and "name" in fixtures):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL")):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session", autouse=True)
def base(tmp_path_factory):
    """The folder that all workers share. It stands in for the user's cache too."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["XDG_CACHE_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = str(base / "cache")
    return base


@pytest.fixture(scope="session", autouse=True)
def forked_dbt():
    with pytest.MonkeyPatch.context() as patch:
        if CAN_FORK:
            patch.setattr(dbt_run, "subprocess", Forking())
        yield


@pytest.fixture(scope="session")
def once(base):
    """Return a function that makes a study once, keeping what the making printed in output.txt."""

    def make_once(name, make):
        folder = base / name
        with FileLock(base / f"{name}.lock"):
            if not (folder / "output.txt").exists():
                assert not folder.exists(), f"making the study {name} failed in another test"
                folder.mkdir()
                (folder / "output.txt").write_text(make(folder), encoding="utf-8")
        return folder

    return make_once


def copy_checkout(folder):
    """Give a folder the dbt project, so that it stands for the repository's root."""
    shutil.copytree(ROOT / "warehouse", folder / "warehouse", ignore=shutil.ignore_patterns("*.py"))
    for name in ("dbt_project.yml", "profiles.yml", "selectors.yml"):
        shutil.copy(ROOT / name, folder)


@pytest.fixture(scope="session")
def paper(once):
    archive = shared("study-archive")

    def make(folder):
        copy_checkout(folder)
        return run("beliefs", "reproduce", "--archive", archive, cwd=folder)

    return once("paper", make)


@pytest.fixture(scope="session")
def empty_checkout(once):
    """A clone after plain `dbt build` of the core and `paper_study`, with no answers yet."""

    def make(folder):
        copy_checkout(folder)
        arguments = ("--select", "+tag:core", "+paper_study", "--vars", "{reading: corrected}")
        return run("dbt", "build", *arguments, "--indirect-selection=cautious", cwd=folder)

    return once("empty", make)


@pytest.fixture(scope="session")
def corrected(once):
    archive = shared("study-archive")
    arguments = ("reproduce", "--archive", archive, "--reading", "corrected")
    return once("corrected", lambda folder: cli(*arguments, "--study", folder))


@pytest.fixture(scope="session")
def demo(once):
    return once("démo's [1] #2", lambda folder: cli("demo", "--study", folder))


@pytest.fixture
def wheel(once):
    """The environment in which the programs run from an unpacked wheel, away from the checkout."""

    def make(folder):
        output = run("hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
        shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
        return output

    site = once("wheel", make) / "site"
    return os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}


HOSTILE = "</script><script>window.owned=1</script> \"q\" 'r' | 5% & {{ 1/0 }} **b** \\x_ $a$ é"
OWN_LAYOUT = """
models:
  - name: mine
    config:
      meta:
        export: {file: mine, title: Mine, note: None., order_by: [n], columns: [{header: Cells, cell: "{n}"}]}
  - name: long
    config: {meta: {export: {order_by: [n], foremost: [-n], foremost_are: the largest}}}
  - name: plain_view
    description: All {{ "{of it}" }}.
    config: {materialized: view, meta: {export: true}}
"""


@pytest.fixture(scope="session")
def hostile(once):
    """Two models and two quantities, whose ids, names and replies try to be more than text.

    It has dbt files of its own, and asks for the paper's tables.
    """
    models = {"../../up": f"=cmd {HOSTILE}", "<img src=x onerror=alert(1)>": "[a](javascript:x) @b"}
    quantities = {"a/b": HOSTILE, "a.b": "__proto__"}

    def make(folder):
        title = f"title = {json.dumps(HOSTILE)}"
        write_lines(folder / "study.toml", title, "runs = 3", "paper_tables = true")
        about = {"litellm_model": "none", "organization": HOSTILE}
        write_csv(
            folder / "models.csv", [{"model_id": k, "name": v} | about for k, v in models.items()]
        )
        about = {"definition": HOSTILE, "unit": HOSTILE, "sets": "../s'et", "true_value": 3}
        write_csv(
            folder / "quantities.csv",
            [{"quantity_id": k, "name": v} | about for k, v in quantities.items()],
        )
        leak = "Key sk-proj-0123456789abcdefghijklmn of user_0123456789abcdef"
        lines = [
            record(
                n,
                model_name=model,
                quantity_id=quantity,
                prompt=HOSTILE,
                raw_response=f"{HOSTILE} {reply([-n, 2, 3 + i, 5, 6 + n])}",
            )
            for i, model in enumerate(models)
            for quantity in quantities
            for n in (1, 2, 3)
        ]
        lines.append(
            record(4, model_name="../../up", quantity_id="a/b", prompt=HOSTILE, raw_response=leak)
        )
        write_lines(folder / "models/mine.sql", "select count(*) as n from {{ ref('cells') }}")
        write_lines(
            folder / "models/plain_view.sql",
            "select 2 / 3 as n_slices, '=1' as words, null as nothing from {{ ref('study') }}",
        )
        write_lines(folder / "models/long.sql", "select * from range(1, 601) as numbers (n)")
        write_lines(folder / "models/mine.yml", OWN_LAYOUT)
        write_lines(folder / "tests/some_cells.sql", "from {{ ref('mine') }} where n = 0")
        cli("import", write_lines(folder / "runs.jsonl", *lines), cwd=folder)
        return cli("build", cwd=folder) + cli("report", cwd=folder)

    return once("hostile", make)


@pytest.fixture(scope="session")
def small(once):
    """Two models on four quantities, in a set and an arm named like the paper's."""

    def make(folder):
        write_lines(folder / "study.toml", "runs = 3")
        write_lines(
            folder / "models.csv", "model_id,litellm_model,organization", "a,x/a,A", "b,x/b,B"
        )
        about = {"definition": "A number.", "sets": "simulation"}
        write_csv(
            folder / "quantities.csv", [{"quantity_id": q, "name": q} | about for q in "wxyz"]
        )
        rows = [
            {"model_id": model, "quantity_id": quantity, "arm": arm, "true_value": 3}
            | dict(zip(KEYS, [1, 2, 3 + i + j / 7, 6 + n, 12], strict=True))
            for i, model in enumerate("ab")
            for j, quantity in enumerate("wxyz")
            for arm in ("main", "mechanism")
            for n in range(3)
        ]
        cli("import", write_csv(folder / "answers.csv", rows), "--register", cwd=folder)
        return cli("build", cwd=folder) + cli("report", cwd=folder)

    return once("small", make)


def import_reference(source, folder, answers="answers.csv"):
    """Make a study of a real experiment's questions, factors and answers."""
    for name in ("quantities.csv", "factors.csv"):
        shutil.copyfile(source / name, folder / name)
    cli("import", source / answers, "--register", cwd=folder)


def reported_reference(once, name):
    source = shared(f"reference-data/{name}")

    def make(folder):
        import_reference(source, folder)
        return cli("build", cwd=folder) + cli("report", cwd=folder)

    return once(name, make)


@pytest.fixture(scope="session")
def real_events(once):
    return reported_reference(once, "events")


@pytest.fixture(scope="session")
def survey(once):
    """The study of tests/surveys.py, in which one person's name was edited after the import."""

    def make(folder):
        write_survey(folder)
        personas = folder / "personas.csv"
        personas.write_text(personas.read_text().replace(",N7\n", ",Seven\n"))
        # Given an argument, dbt keeps its SQL, on which simulations run.
        return cli("build", "--", "--exclude-resource-type=unit_test", cwd=folder)

    return once("survey", make)


@pytest.fixture
def study(tmp_path):
    """An unbuilt study with one model, m, and one quantity, q."""
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "models.csv").write_text("model_id,litellm_model\nm,openai/m\n")
    (folder / "quantities.csv").write_text("quantity_id,name,definition\nq,Q,A number.\n")
    return folder
