"""Three real experiments, against effects that were computed elsewhere, and what is said of them."""

import pytest

from tests.conftest import import_reference, reported_reference
from tests.support import build_marts, page_text, query, read_csv, rows_of, shared, value

ENDS = ("effect", "effect_low", "effect_high")


def close_to(row, *columns):
    return pytest.approx([float(row[column]) for column in columns], rel=1e-7, abs=1e-12)


@pytest.fixture(scope="module")
def anchoring(once):
    return reported_reference(once, "anchoring")


@pytest.fixture(scope="module")
def percentiles(once):
    source = shared("reference-data/points")

    def make(folder):
        settings = 'answer = "point"\nreply_pattern = "<answer>$point</answer>"\n'
        (folder / "study.toml").write_text(settings)
        import_reference(source, folder, "replies.csv")
        return build_marts(folder, ["effects", "arm_means"])

    return once("percentiles", make)


def test_raw_replies_with_points_give_their_studys_errors_and_effects(percentiles):
    errors = """select level, set_id, n_questions, absolute_error
        from arm_means join arm_factors using (arm) where factor = 'setting'"""
    ours = {row[:2]: row[2:] for row in query(percentiles, errors)}
    for row in read_csv(shared("reference-data/points/expected_errors.csv")):
        assert ours[row["setting"], row["set_id"]] == close_to(row, "n_questions", "absolute_error")
    effects = (
        f"select level, outcome, n_families, {', '.join(ENDS)} from effects where model_id is null"
    )
    assert {row[:2]: row[2:] for row in query(percentiles, effects)} == {
        (row["level"], row["outcome"].partition(",")[0]): close_to(row, "n_families", *ENDS)
        for row in read_csv(shared("reference-data/points/expected_effects.csv"))
    }


def test_the_flat_answers_give_the_published_baselines_with_no_join(anchoring):
    baselines = """select model_id, count(*), avg(point), stddev_pop(point)
        from answers where anchor = 'none' group by all"""
    assert {row[0]: row[1:] for row in query(anchoring, baselines)} == {
        row["model_id"]: close_to(row, "n_runs", "mean", "sd")
        for row in read_csv(shared("reference-data/anchoring/expected_baselines.csv"))
    }


def test_the_effects_of_real_prompt_variations_without_their_two_slips(prompt_arms):
    effects = (
        f"select level, coalesce(model_id, ''), outcome, n_families, {', '.join(ENDS)} from effects"
    )
    ours = {row[:3]: row[3:] for row in query(prompt_arms, effects)}
    expected = read_csv(shared("reference-data/prompt-arms/expected_without_slips.csv"))
    assert len(ours) == len(expected) == 72
    for row in expected:
        assert ours[row["level"], row["model_id"], row["outcome"]] == close_to(
            row, "n_families", *ENDS
        )
    assert (
        query(prompt_arms, "select unusable_reason from runs where not is_usable")
        == [("unit_slip",)] * 2
    )


def test_asking_for_quantiles_widens_one_models_intervals_and_narrows_the_others(prompt_arms):
    about = "level = 'quantile' and outcome = 'spread'"
    ratios = dict(query(prompt_arms, f"select model_id, effect from effects where {about}"))
    assert (ratios["gpt-4o"], ratios["o4-mini"]) == pytest.approx((1.21, 0.69), abs=5e-3)
    assert value(
        prompt_arms, f"select effect from interactions where {about} and other_level = 'gpt-4o'"
    ) == pytest.approx(ratios["gpt-4o"] / ratios["o4-mini"])
    remark = value(prompt_arms, f"select remark from effects where {about} and model_id is null")
    assert "depends on the model" in remark


def test_it_is_said_that_the_same_change_raises_one_coverage_and_lowers_the_other(prompt_arms):
    said = page_text(prompt_arms, "effects.html")
    assert "its effect on gpt-4o (11.3 percentage points)" in said
    assert "lowered o4-mini's share of intervals that held the truth by 17." in said


def test_coverage_is_of_the_intervals_that_were_stated_and_both_are_overconfident(prompt_arms):
    for mart in ("skill", "coverage"):
        main = f"from {mart} where arm = 'main' and stated_coverage = 0.9 and model_id is not null"
        found = dict(query(prompt_arms, f"select model_id, coverage {main}"))
        assert found == pytest.approx({"gpt-4o": 0.685, "o4-mini": 0.797}, abs=5e-4)
    assert dict(
        query(prompt_arms, "select model_id, coverage_90 from calibration")
    ) == pytest.approx(found)
    said = page_text(prompt_arms, "index.html")
    assert (
        "Both respondents are clearly overconfident. At worst, gpt-4o's 90% intervals held the truth 68.5%"
        in said
    )
    assert "2 answers are left out as slips" in said


def test_answers_without_dates_are_never_called_forecasts(prompt_arms):
    for path in ("index.html", "calibration.html", "effects.html", "tables/skill.html"):
        assert "forecast" not in page_text(prompt_arms, path).replace("superforecaster", ""), path


def test_one_question_has_its_effects_in_its_own_unit(anchoring):
    effects = f"""select level, coalesce(model_id, ''), {", ".join(ENDS)} from question_effects
        where factor = 'anchor' and outcome = 'position'"""
    ours = {row[:2]: row[2:] for row in query(anchoring, effects)}
    expected = read_csv(shared("reference-data/anchoring/expected_effects.csv"))
    assert len(ours) == len(expected) == 22
    for row in expected:
        assert ours[row["level"], row["model_id"]] == close_to(row, *ENDS)
    assert "from none to low moved the answers down by 11.6 (months)" in page_text(
        anchoring, "index.html"
    )
    columns = [
        set(rows_of(anchoring, f"from {mart}")[0]) for mart in ("effects", "question_effects")
    ]
    assert columns[1] > columns[0]


def test_the_papers_overview_tells_what_its_two_clarifications_did(paper):
    told = "select level from key_findings where is_headline and finding_kind = 'question_effect'"
    assert sorted(query(paper, told)) == [("armington-clarify",), ("ies-clarify",)]
    assert query(paper, "from key_findings where finding_kind = 'no_effect'") == []
    said = page_text(paper, "index.html")
    assert said.count("narrower") >= 2


def test_a_model_that_is_sure_of_what_does_not_happen_is_called_overconfident(real_events):
    [row] = rows_of(real_events, "from key_findings where finding_kind = 'overconfidence'")
    assert (row["model_id"], row["is_clear"]) == ("llama-3.1-8b", True)
    cells = (
        "from event_runs join panel_quantities using (quantity_id) where arm = ? and model_id = ?"
    )
    excess = "select avg(if(probability > 0.5, probability - true_value, if(probability < 0.5, true_value - probability, 0)))"
    assert row["estimate"] == pytest.approx(
        value(real_events, f"{excess} {cells}", row["arm"], row["model_id"])
    )
    assert "llama-3.1-8b is clearly overconfident" in page_text(real_events, "calibration.html")


def test_the_models_that_a_high_anchor_moved_the_other_way_are_named(anchoring):
    expected = read_csv(shared("reference-data/anchoring/expected_effects.csv"))
    raised = [row["model_id"] for row in expected if float(row["effect_low"]) > 2]
    assert raised
    said = page_text(anchoring, "index.html")
    assert (
        f"down by 3.6 (months). For {' and '.join(raised)}, it clearly went the other way" in said
    )
    assert said.count("the other way") == 1
