"""A study whose names suit neither pdfLaTeX nor Windows, and whose questions end in different rounds."""

import shutil

import duckdb
import pytest

import beliefs
from tests.support import KEYS, cli, write_csv, write_lines

MODELS = ["model_id,litellm_model,name,is_excluded", "a,none,智谱 CO₂,", "aux,none,B,"]


@pytest.fixture(scope="module")
def untidy(once):
    def make(folder):
        write_lines(folder / "models.csv", *MODELS, "c,none,C,")
        quantities = (f"{key},{key},A number.,2" for key in ("con", "open"))
        write_lines(
            folder / "quantities.csv", "quantity_id,name,definition,true_value", *quantities
        )
        rows = [
            {"model_id": model, "quantity_id": key, "round": name}
            | dict(zip(KEYS, [0, 1, middle, 7 + n, 12], strict=True))
            for n, model in enumerate(["a", "aux", "c"])
            for key, name, middle in [("con", "may", 2), ("open", "may", 3), ("open", "sep", 4)]
        ]
        cli("import", write_csv(folder / "answers.csv", rows), "--register", "--study", folder)
        return cli("build", cwd=folder) + cli("report", "--study", folder)

    return once("untidy", make)


def test_the_build_names_what_pdflatex_cannot_set(untidy):
    assert "pdfLaTeX cannot set 智, 谱, and" in (untidy / "output.txt").read_text(encoding="utf-8")


def test_no_page_is_named_like_a_windows_device(untidy):
    stems = {path.name.partition(".")[0] for path in untidy.glob("report/**/*")}
    assert stems & {"con", "aux", "con-", "aux-"} == {"con-", "aux-"}


def test_each_quantity_is_taken_from_its_own_last_round(untidy):
    assert beliefs.open(untidy).pool("con").median() == pytest.approx(2)
    assert "round may (the latest)" in cli("show", "con", "--study", untidy)
    assert "sep" not in cli("show", "con", "--over", "round", "--study", untidy)
    output = cli("priors", "--to", "csv", "--study", untidy)
    assert "its own last round (1 from may, 1 from sep)" in output
    assert output.endswith("con,2.0\nopen,4.0\n")
    assert cli("priors", "--to", "csv", "--round", "May", "--study", untidy).endswith("open,3.0\n")
    refusal = cli("show", "con", "--round", "sep", "--study", untidy, status=1)
    assert "no answers on con in a round sep. Its rounds are: may." in refusal


def test_a_report_after_an_exclusion_and_a_quick_build_asks_for_a_whole_one(untidy, tmp_path):
    study = shutil.copytree(untidy, tmp_path / "study")
    write_lines(study / "models.csv", *MODELS, "c,none,C,true")
    cli("build", "--quick", cwd=study)
    [line] = cli("report", "--study", study, status=1).splitlines()
    assert "partial" in line and "Run `beliefs build" in line


def test_another_release_is_not_taken_for_changed_answers(untidy, tmp_path):
    study = shutil.copytree(untidy, tmp_path / "study")
    with duckdb.connect(study / "beliefs.duckdb") as connection:
        connection.execute("update builds.models set fingerprint = 'old', code_hash = 'old'")
    output = cli("sql", "select 1", "--study", study)
    assert "another release" in output and "changed" not in output
