"""The paper's study, after its user has added to it, cut it down, or upgraded."""

import shutil

import duckdb
import pytest

from tests.support import cli, query, read_csv, record, shared, value, write_csv, write_lines
from warehouse.building.paper_tier import reading_of
from warehouse.study.folder import StudyFolder

FRISCH = "labor_supply.frisch_elasticity.prime_age"
RESULTS = "study-archive/959a9d0/results"
# How the release before the paper's tier left a study: the settings, two kinds of issue, and the
# marts that had a reading.
EARLIER_ISSUES = ("misrecorded_run,71,Kept.", "end_set_by_bound,20,As in the paper.")
EARLIER_MARTS = """
    update builds.release set marts_version = 3;
    update builds.models set code_hash = 'earlier';
    alter table study add column reading varchar default 'published';
    alter table study drop column has_paper_tables;
    drop table paper_study; drop table paper_cells; drop table paper_runs;
    create table intermediate.int_cells_pooled as select 'published' as spec_id;
    insert into builds.models (name) values ('int_cells_pooled');
"""


def keep_only(study, folders):
    cli("import", "--retract", shared("study-archive"), *folders, "--study", study)


def test_the_default_reading_is_published_only_for_the_papers_own_answers(corrected, tmp_path):
    def default():
        with duckdb.connect(study / "beliefs.duckdb", read_only=True) as connection:
            return reading_of(StudyFolder.open(study), connection, None)

    study = shutil.copytree(corrected, tmp_path / "study")
    assert default() == "published"
    own = write_lines(tmp_path / "own.jsonl", record(model_name="gpt-5.4", quantity_id=FRISCH))
    cli("import", own, "--arm", "mine", "--study", study)
    assert default() == "corrected"
    cli("import", "--retract", own, "--study", study)
    assert default() == "published"


@pytest.fixture(scope="module")
def extended(once, corrected):
    """The paper's main arm, with an answer of the user's, another leaderboard, and microdata."""

    def make(study):
        shutil.copytree(corrected, study, dirs_exist_ok=True, ignore=lambda *_: ["output.txt"])
        keep_only(study, shared(RESULTS).glob("*-elasticities-batch15"))
        own = record(1, (0.1, 0.3, 0.4, 0.6, 1), model_name="gpt-5.4", quantity_id=FRISCH)
        cli("import", write_lines(study / "own.jsonl", own), "--arm", "mine", "--study", study)
        later = [
            {"release": "later", "model_id": row["model"], "score_id": "within_dollar"}
            | {"score": 100 * float(row["weighted_exact"])}
            for row in read_csv(shared("reference-data/policybench/scores_20260817.csv"))
        ]
        write_csv(study / "scores.csv", later + read_csv(study / "scores.csv"))
        write_lines(study / "study.toml", 'score_release = "later"')
        units = write_lines(
            study / "units.csv", "agi,weight,size", "10,985,1", "100,10,2", "400,5,2"
        )
        cli("import", "--microdata", units, "--study", study)
        assert "Nothing new" in cli("import", "--microdata", units, "--study", study)
        return cli("build", cwd=study)

    return once("extended", make)


def test_with_an_answer_that_the_paper_lacks_the_tables_are_corrected_and_say_so(extended):
    assert query(extended, "select is_paper, reading from study, paper_study") == [
        (True, "corrected")
    ]
    assert "the paper's tables in the corrected reading" in (extended / "output.txt").read_text()
    assert "(the corrected reading)" in (extended / "exports/toy-top-rate-labor-tax.md").read_text()


def test_a_table_whose_arm_is_gone_is_removed(extended):
    assert (
        "Skipped Table A7: the study has no arm armington-clarify."
        in (extended / "output.txt").read_text()
    )
    assert not list(extended.glob("exports/armington-clarify-delta.*"))


def test_another_release_and_microdata_reach_the_tables(extended):
    assert query(
        extended, "select distinct score_id, family_size, n_models from paper_score_correlations"
    ) == [("within_dollar", 4, 28)]
    assert value(extended, "select count(*) from seeds.scores where release = 'later'") == 30
    headings = read_csv(extended / "exports/top-rate-robustness.csv")[0]
    assert "Baseline top rate (a=2, gamma=1)" in headings
    gap = "select max(abs(top_rate_p50 - 1 / (1 + 6 * eti_p50))) from paper_top_rate"
    assert value(extended, gap) < 1e-12


@pytest.fixture(scope="module")
def upgraded(once, corrected):
    """Three of the models, in a study that an earlier release built, and `show` has opened since."""

    def make(study):
        shutil.copytree(corrected, study, dirs_exist_ok=True, ignore=lambda *_: ["output.txt"])
        kept = ["gpt-5.4", "kimi-k3", "claude-opus-5"]
        keep_only(study, [shared(RESULTS) / f"{model}-elasticities-batch15" for model in kept])
        models = read_csv(study / "models.csv")
        write_csv(study / "models.csv", [row | {"name": row["name"].upper()} for row in models])
        for name, lines in (
            ("accepted_issues.csv", EARLIER_ISSUES),
            ("study.toml", ['reading = "published"']),
        ):
            write_lines(study / name, *(study / name).read_text().splitlines(), *lines)
        with duckdb.connect(study / "beliefs.duckdb") as connection:
            connection.execute(EARLIER_MARTS)
        return cli("show", "frisch", cwd=study)

    return once("from-earlier", make)


def test_an_earlier_releases_study_is_built_once_and_opens(upgraded):
    first = (upgraded / "output.txt").read_text(encoding="utf-8")
    assert "an earlier release built this study" in first
    assert "Pool of 3" in first
    assert "Warning" not in cli("show", "frisch", "--study", upgraded)
    assert "Nothing has changed" in cli("build", "--study", upgraded)
    assert value(upgraded, "select reading from paper_study") == "published"
    assert query(upgraded, "from duckdb_tables() where table_name = 'int_cells_pooled'") == []


def test_with_fewer_models_tables_are_right_and_none_is_stale(upgraded):
    exports = upgraded / "exports"
    index = {row["file"] for row in read_csv(exports / "index.csv")}
    assert {path.name for path in exports.glob("*.csv")} == index | {"index.csv", "answers.csv"}
    overview = read_csv(exports / "model-overview-labor-tax.csv")
    assert {row["Model"] for row in overview} == {"GPT-5.4", "KIMI K3", "CLAUDE OPUS 5"}
    ranks = "select sum(mean_magnitude_rank) from paper_model_overview_labor_tax"
    assert value(upgraded, ranks) == pytest.approx(6)
    assert value(upgraded, "select distinct n_cells from paper_prefix_stability") == 3 * 13
    assert len(read_csv(exports / "harness-disclosure.csv")) == len(
        read_csv(upgraded / "models.csv")
    )
