"""Results are cited by name, in LaTeX and Quarto, and each name gives what its table has."""

import re
import shutil
import subprocess

import pytest
import yaml

from tests.support import query, read_csv, rows_of, skip, value, write_lines
from warehouse.exporting.citing import to_macros, to_variables


def facts_of(study):
    return dict(query(study, "select fact_id, value from facts"))


def cited(facts, kind, *ids):
    """Return an estimate, its interval, and its adjusted and unadjusted p-values."""
    name = ":".join(filter(None, ids))
    parts = ("", "_low", "_high", "_adjusted_p", "_unadjusted_p")
    return [facts.get(f"{kind}{part}:{name}") for part in parts]


def figures(row, column):
    names = (column, f"{column}_low", f"{column}_high", "p_holm", "p_value")
    return [row.get(name) for name in names]


def typeset(folder, *body):
    """Compile a manuscript. Return whether that worked, and its log without TeX's line breaks."""
    if not shutil.which("pdflatex"):
        skip("needs pdflatex")
    start = r"\documentclass{article}\usepackage{graphicx}\newtheorem{fact}{Fact}"
    lines = (start, r"\input{exports/facts-macros}\begin{document}", *body, r"\end{document}")
    write_lines(folder / "paper.tex", *lines)
    command = ["pdflatex", "-halt-on-error", "paper"]
    result = subprocess.run(command, cwd=folder, capture_output=True, input=b"")
    log = (folder / "paper.log").read_text(errors="replace")
    return result.returncode == 0, log.replace("\n", "")


@pytest.mark.parametrize("name", ["demo", "real_events"])
def test_every_effect_and_interaction_is_a_fact(request, name):
    study = request.getfixturevalue(name)
    facts = facts_of(study)
    effects, interactions = rows_of(study, "from effects"), rows_of(study, "from interactions")
    assert effects and interactions
    for row in effects:
        ids = row["factor"], row["level"], row["outcome"], row["model_id"]
        assert cited(facts, "effect", *ids) == figures(row, "effect")
    for row in interactions:
        one, other = (row["factor"], row["level"]), (row["other_factor"], row["other_level"])
        assert cited(facts, "interaction", *one, *other, row["outcome"]) == figures(row, "effect")
        if row["other_factor"] != "model":
            turned = cited(facts, "interaction", *other, *one, row["outcome"])
            assert turned == figures(row, "effect")


def test_a_score_is_named_by_its_respondent_arm_and_round(demo):
    facts, who = facts_of(demo), "synthetic-avocet-1"
    scopes = {
        None: "round=2026-07",
        "round=2026-07": "round=2026-07",
        "round=2026-01": "main",
        "effort=high": "effort=high,round=2026-07",
        "effort=high:round=2026-07": "effort=high,round=2026-07",
    }
    for scope, arm in scopes.items():
        [row] = rows_of(demo, "from skill where model_id = ? and arm = ?", who, arm)
        assert cited(facts, "skill", who, scope) == figures(row, "relative_skill")
        assert cited(facts, "coverage", who, "90", scope)[:3] == figures(row, "coverage")[:3]
    adjusted, unadjusted = cited(facts, "coverage", who, "90")[3:]
    assert adjusted > unadjusted
    for name, pool in (("pool=field", "linear"), ("median=field", "median")):
        [row] = rows_of(demo, "from skill where pool = ? and is_last_round", pool)
        assert cited(facts, "skill", name) == figures(row, "relative_skill")


def test_scores_on_events_and_pairs_are_facts(real_events):
    facts = facts_of(real_events)
    [pair] = rows_of(
        real_events,
        "from skill_pairs where arm = 'main' and pair_kind = 'singles' order by p_value limit 1",
    )
    ids = pair["model_id"], pair["other_model_id"]
    assert cited(facts, "event_skill_ratio", *ids) == figures(pair, "relative_skill")
    own = "where arm = 'main' and model_id = ?"
    [row] = rows_of(real_events, f"from skill {own}", ids[0])
    assert cited(facts, "event_skill", ids[0]) == figures(row, "relative_skill")
    brier = value(real_events, f"select brier from event_calibration {own}", ids[0])
    assert facts[f"brier:{ids[0]}"] == brier


def test_a_surveys_gaps_and_distances_are_facts(survey):
    facts = facts_of(survey)
    rows = rows_of(survey, "from survey_gaps")
    assert len({row["arm"] for row in rows}) == 4
    for row in rows:
        arm = None if row["arm"] == "main" else row["arm"]
        ids = row["model_id"], row["benchmark_id"], row["quantity_id"], arm
        assert cited(facts, "gap", *ids) == figures(row, "gap")
        assert cited(facts, "variety_gap", *ids)[3] == row["variety_p_holm"]
    assert facts["distance:alike:people:few"] == pytest.approx(1)


def test_a_count_of_runs_has_its_scope_in_its_name(small):
    facts = facts_of(small)
    assert (facts["n_runs_in_main_arm"], facts["n_runs_in_all_arms"]) == (24, 48)
    assert "n_runs" not in facts


def test_facts_about_single_questions_are_not_listed_and_can_be_cited(small):
    listed = {row["Fact"]: row["Value"] for row in read_csv(small / "exports/facts.csv")}
    assert not [name for name in listed if name.endswith(":w")]
    variables = yaml.safe_load((small / "exports/_variables.yml").read_text())
    assert variables["lowest_center_w"] == "3"
    assert variables["question_effect_arm_mechanism_spread_w"] == "1.000"
    assert variables["effect_arm_mechanism_spread"] == listed["effect:arm:mechanism:spread"]
    assert r"\factLowestCenterW}{3}" in (small / "exports/facts-macros.tex").read_text()


def test_a_manuscript_cites_an_effect_in_its_abstract(demo, tmp_path):
    shutil.copytree(demo / "exports", tmp_path / "exports")
    name = "persona:skeptic:spread"
    is_set, log = typeset(
        tmp_path,
        rf"\begin{{abstract}}A skeptic's intervals are \usefact{{effect:{name}}} times as wide",
        rf"($p = \usefact{{effect_adjusted_p:{name}}}$), in \factNRunsInAllArms{{}} runs.",
        rf"\end{{abstract}}\typeout{{Cited \usefact{{effect:{name}}}.}}",
    )
    assert is_set, log
    average = "factor = 'persona' and outcome = 'spread' and model_id is null"
    assert f"Cited {value(demo, f'select effect from effects where {average}'):.3f}." in log


def test_ids_of_any_kind_keep_names_of_their_own(tmp_path):
    ids = ["+10", "-10", "a.b", "a_b", "老人", "若者", "é", "5% #1 {x", "a&b $c ~ ^^M \\relax"]
    texts = {f"effect:{each}": str(n) for n, each in enumerate(ids)}
    variables = yaml.safe_load(to_variables(texts))
    assert variables == yaml.safe_load(to_variables(dict(reversed(texts.items()))))
    assert (len(variables), variables["effect_若者"]) == (len(ids), "5")

    write_lines(tmp_path / "exports/facts-macros.tex", to_macros(texts))
    typed = [*ids[:-2], r"5\% \#1 \{x", r"a&b $c ~ \^\^M \\relax"]
    uses = "".join(rf"\usefact{{effect:{each}}}" for each in typed)
    is_set, log = typeset(tmp_path, rf"\section{{{uses}}}\typeout{{Cited {uses}.}}")
    assert is_set, log
    assert "Cited 012345678." in log
    assert r"\factEffectOneZero" not in to_macros(texts)

    is_set, log = typeset(tmp_path, r"\usefact{effect:10}")
    assert not is_set
    assert re.search("There is no fact `effect:10'.*facts.csv lists the main names", log)
