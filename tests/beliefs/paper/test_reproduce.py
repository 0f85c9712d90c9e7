"""The real study, against what its authors published."""

import numpy as np
import pytest

from beliefs.paper.published import compare_with_published
from tests.support import cli, exported, query, read_csv, run, shared, value

CAPITAL_GAINS = "tax.capital_gains_realizations.elasticity"
RESULTS = "study-archive/959a9d0/results"


def test_every_published_cell_is_reproduced(paper):
    verdict = run("python", shared("tools/compare-tables"), paper / "exports")
    assert "27 tables, 3662 cells: 3658 equal, 4 last digit, 0 wrong, 0 missing" in verdict
    output = (paper / "output.txt").read_text()
    assert "3,658 of 3,662 cells in 27 tables equal" in output
    assert "4 cells of Table A12 differ in the last place" in output


def test_plain_dbt_on_an_empty_database_says_how_to_load_it(empty_checkout):
    assert "beliefs reproduce" in (empty_checkout / "output.txt").read_text()
    assert list(exported(empty_checkout)) == ["index.csv"]
    about = "select reading, n_runs from study, paper_study"
    assert query(empty_checkout, about) == [("corrected", 0)]


def test_cells_match_the_authors_summaries(paper):
    ours = {
        "center": "pooled_point_estimate",
        "pooled_p05": "pooled_lower_bound",
        "pooled_p95": "pooled_upper_bound",
        "within_sd": "within_run_sd",
        "between_sd": "between_run_sd",
    }
    for method in ("reml", "bayes"):
        ours[f"{method}_center"] = f"{method}_latent_location"
        for kind in ("latent", "predictive"):
            ours[f"{method}_{kind}_p05"] = f"{method}_{kind}_lower"
            ours[f"{method}_{kind}_p95"] = f"{method}_{kind}_upper"
    rows = query(
        paper,
        f"select model_id, quantity_id, {', '.join(ours)} from paper_cells where arm = 'main'",
    )
    theirs = {
        (row["model_name"], row["quantity_id"]): [float(row[column]) for column in ours.values()]
        for file in shared(RESULTS).glob("*-elasticities-batch15/summary.csv")
        for row in read_csv(file)
    }
    assert len(rows) == len(theirs) == 806
    for row in rows:
        assert row[2:] == pytest.approx(theirs[row[:2]], abs=1e-6), row[:2]


@pytest.mark.parametrize(
    ("name", "p_column"),
    [("correlates-posthoc.csv", "raw_p"), ("correlates-sensitivity.csv", "permutation_p")],
)
def test_the_results_given_in_prose_match(paper, name, p_column):
    columns = ("n_models", "spearman_rho", p_column)
    ours, theirs = (
        np.array(sorted([float(row[column] or -1) for column in columns] for row in read_csv(file)))
        for file in (paper / "exports" / name, shared(RESULTS) / name)
    )
    assert ours == pytest.approx(theirs, abs=1e-9)


def test_replies_and_failures_are_all_accounted_for(paper):
    statuses = dict(
        query(paper, "select parse_status, count(*) from runs where arm = 'main' group by all")
    )
    assert (
        statuses["json"],
        statuses["unwrapped"] + statuses["salvaged"],
        statuses["unusable"],
    ) == (11_706, 383, 1)
    archived = """
        select sum(n_attempts), count(*) filter (where failure_class = 'out_of_credit')
        from intermediate.int_attempts_parsed
        where arm != 'pilot'
            and attempt_id in (select (import_id::bigint << 32) + line_number from raw.failed_attempts)
    """
    assert query(paper, archived) == [(5_745 + 58, 1_766)]


def test_the_known_faults_of_the_study_are_found(paper):
    found = "select model_id, detail from data_issues where issue = ?"
    assert (
        query(paper, found, "several_wordings")
        == [(None, "It was asked in 2 wordings, which went to 24 and 7 models.")] * 3
    )
    assert [model for model, _ in query(paper, found, "missing_clarification")] == [
        "claude-opus-4.7"
    ]
    assert ("gemini-3.1-pro-preview", "2 of 15 planned runs are usable.") in query(
        paper, found, "incomplete_cell"
    )
    misread = "select model_id from paper_runs where is_misrecorded and quantity_id = ?"
    assert query(paper, misread, CAPITAL_GAINS).count(("gemini-3.5-flash",)) >= 5


def test_the_corrected_reading(paper, corrected):
    center = "select center from paper_cells where (arm, model_id, quantity_id) = ('main', ?, ?)"
    assert [
        round(value(study, center, "gemini-3.5-flash", CAPITAL_GAINS), 3)
        for study in (paper, corrected)
    ] == [
        0.01,
        -0.55,
    ]
    exports = corrected / "exports"
    assert (
        read_csv(exports / "benchmark-comparison-labor-tax.csv")[0]["Models in range"] == "31 / 31"
    )
    assert [row["Permutation p"] for row in read_csv(exports / "correlates-country.csv")][2:4] == [
        "0.055",
        "0.079",
    ]
    bands = dict(query(corrected, "select band, count(*) from paper_convention_audit group by all"))
    assert (bands["ordinary-income-rate consistent"], bands["LTCG-rate consistent"]) == (22, 8)


def test_the_comparison_tells_each_kind_of_difference(tmp_path):
    for side, rows in {"ours": ["b,2,5", "a,1.0,x"], "theirs": ["a,1,y", "b,2,5"]}.items():
        (tmp_path / side).mkdir()
        (tmp_path / side / "t.csv").write_text("\n".join(["k,x,y", *rows]))
    (tmp_path / "theirs/u.csv").write_text("k\na")
    (tmp_path / "theirs/under-an-earlier-name.csv").write_text("k\na")
    names = ["t.csv", "u.csv", "v.csv"]
    comparison = compare_with_published(tmp_path / "ours", tmp_path / "theirs", names)
    assert (comparison.n_equal, comparison.n_cells) == (5, 7)
    assert comparison.different == [
        "t.csv: the rows are in another order",
        "t.csv | a | y: x, published y",
        "u.csv: not exported",
        "v.csv: not in the archive",
    ]


def test_another_study_is_not_mistaken_for_the_papers(study, tmp_path):
    assert "another study" in cli("reproduce", "--archive", tmp_path, "--study", study, status=1)
    assert "not a copy" in cli(
        "reproduce", "--archive", study, "--study", tmp_path / "new", status=1
    )
