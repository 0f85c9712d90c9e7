"""What the pages say is true of the marts, whatever the quantities' units."""

import json
import re
import shutil

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.support import cli, query, read_csv, read_markdown, rows_of, write_csv, write_lines
from warehouse.exporting.units import UNITS

NUMBER = re.compile(r"[−-]?\d+(,\d{3})*(\.\d+)?(e[−+-]?\d+)?( [mb]illion| trillion)?")
# A change in percent restates the ratio that is printed beside it.
RESTATED = re.compile(r"[\d.]+% (wider|narrower|smaller|larger|higher|lower)|by [\d.]+%")
COUNT = re.compile(r"(\d[\d,]*)(?: of the \d+)? (?:model|respondent|question|event|persona)")
HAS_A_UNIT = {"own unit", "working scale", "mixed units"}
BY_ROW = {"facts", "question-effects", "arm-means"}
N_NUMBERS, N_EVENTS = 12, 6
RESPONDENTS = {"ann": "people", "bo": "people", "llm": "models", "slm": "models"}


def experiment(folder, sizes):
    """Two factors over two rounds, on numbers and events. The second round leaves out q0."""
    rng = np.random.default_rng(0)
    write_lines(folder / "study.toml", "runs = 2")
    write_lines(
        folder / "factors.csv",
        "factor,level,system_message",
        *("persona,none,", "persona,bold,Be bold.", "order,first,", "order,last,"),
    )
    write_csv(
        folder / "models.csv",
        [{"model_id": k, "litellm_model": "none", "group": v} for k, v in RESPONDENTS.items()],
    )
    questions = [
        {"quantity_id": f"q{n}", "scale": "linear" if n % 3 else "log", "true_value": size * truth}
        for n, (size, truth) in enumerate(zip(sizes, rng.normal(10, 0.3, N_NUMBERS), strict=True))
    ]
    questions += [
        {"quantity_id": f"e{n}", "kind": "event", "true_value": n % 2} for n in range(N_EVENTS)
    ]
    write_csv(
        folder / "quantities.csv",
        [row | {"name": row["quantity_id"], "definition": "none"} for row in questions],
    )
    for name, first in (("may", 0), ("june", 1)):
        slots = [
            {"model_id": who, "persona": persona, "order": order, "run_index": index}
            for who in RESPONDENTS
            for persona in ("none", "bold")
            for order in ("first", "last")
            for index in (1, 2)
        ]
        numbers, events = [], []
        for slot in slots:
            is_bold, is_model = slot["persona"] == "bold", slot["model_id"].endswith("lm")
            for n, size in list(enumerate(sizes))[first:]:
                middle = 10 + rng.normal(0, 0.1) + (2.5 if is_model else 0)
                middle += 0.5 if is_bold and slot["order"] == "last" else 0
                middle += 1.5 if name == "june" and n == 5 else 0
                half = rng.uniform(0.9, 1.1) * ((0.5 if is_model else 1.2) if is_bold else 1)
                ends = {"p05": middle - half, "p50": middle, "p95": middle + half}
                numbers.append(
                    slot | {"quantity_id": f"q{n}"} | {k: size * x for k, x in ends.items()}
                )
            for n in range(N_EVENTS):
                chance = rng.uniform(0.3, 0.4) + (0.2 if is_bold else 0)
                events.append(slot | {"quantity_id": f"e{n}", "probability": chance})
        for kind, rows in (("numbers", numbers), ("events", events)):
            file = write_csv(folder / f"{kind}-{name}.csv", rows)
            cli("import", file, "--round", name, "--study", folder)
    return cli("build", cwd=folder) + cli("report", "--study", folder)


@pytest.fixture(scope="module")
def plain(once):
    return once("plain units", lambda folder: experiment(folder, [1] * N_NUMBERS))


@pytest.fixture(scope="module")
def rescaled(once):
    sizes = [3.7 * 7.0 ** ((5 * n) % 12 - 4) for n in range(N_NUMBERS)]
    return once("other units", lambda folder: experiment(folder, sizes))


def page_of(study, path):
    return BeautifulSoup((study / "report" / path).read_text(encoding="utf-8"), "html.parser")


def text_of(element):
    return " ".join(element.get_text(" ").split())


def results_in(text):
    """Numbers with decimals or thousands. Small whole numbers are the sizes of a scope."""
    return set(re.findall(r"\d+[.,]\d+", text))


def unit_free(study, path):
    """A page's words and charts, without the numbers that it says are in a quantity's unit."""
    page = page_of(study, path)
    for element in page.main.select("[data-unit]"):
        if element["data-unit"] in HAS_A_UNIT:
            element.string = NUMBER.sub("#", text_of(element))
    charts = [json.loads(place["data-chart"]) for place in page.select(".chart")]
    tips = [
        NUMBER.sub("#", cell["tip"]) if chart["unit"] in HAS_A_UNIT else cell["tip"]
        for chart in charts
        for cell in chart["datasets"].get("cells", [])
        if "tip" in cell
    ]
    return [*filter(None, map(str.strip, page.main.get_text().splitlines())), *tips]


def test_no_unit_free_number_ranking_or_finding_depends_on_the_units(plain, rescaled):
    paths = [file.relative_to(plain / "report") for file in plain.glob("report/**/*.html")]
    assert {"effects", "rounds", "calibration"} <= {path.stem for path in paths}
    # Some tables have each row in its own question's unit, and pages of runs differ only in their cell.
    for path in paths:
        if path.stem not in BY_ROW and (path.parts[0] != "runs" or path.stem.endswith(".main")):
            assert unit_free(rescaled, path) == unit_free(plain, path), path
    assert text_of(page_of(plain, "quantities.html")) != text_of(
        page_of(rescaled, "quantities.html")
    )


def surroundings(marked):
    """The words of a marked row's table, with the heading above it and the note beneath."""
    table = marked.find_parent("table") or marked
    parts = table.find_previous(["h1", "h2", "h3"]), table, table.find_next("p", class_="note")
    return " ".join(text_of(part) for part in parts if part)


@pytest.mark.parametrize("name", ["plain", "paper", "demo", "small", "real_events", "surveyed"])
def test_each_findings_numbers_and_counts_are_on_the_page_that_it_links_to(request, name):
    study, n_checked = request.getfixturevalue(name), 0
    files = [*study.glob("report/*.html"), *study.glob("report/findings/*.html")]
    pages = {file.relative_to(study / "report").as_posix(): page_of(study, file) for file in files}
    names = [name for (name,) in query(study, "select model_name from panel_models")]
    for path, page in pages.items():
        for finding in page.select(".findings li"):
            target, _, place = finding.a["href"].partition("#")
            linked, said = pages[target or path], text_of(finding)
            [marked] = linked.find_all(id=place)
            numbers = results_in(RESTATED.sub("", said)) - results_in(" ".join(names))
            tables = " ".join(map(text_of, linked.select("table.data")))
            assert numbers <= results_in(tables), said
            assert not numbers or numbers & results_in(text_of(marked)), said
            if "no_effect" not in finding["class"]:  # which counts over several tables
                counts = set(COUNT.findall(text_of(finding.select_one(".note"))))
                assert counts <= set(re.findall(r"[\d,.]+", surroundings(marked))), said
            n_checked += 1
    assert n_checked >= len(query(study, "from key_findings where is_headline")) > 0


def rounds_named(text):
    return set(re.findall(r"\bround ([\w-]+)(?=[).,])", text))


def test_a_findings_note_names_the_round_and_the_counts_of_its_answers(demo):
    """The demo asks its other arms in the first round alone, and of only some of the models."""
    notes = {
        text_of(finding.p): text_of(finding.select_one(".note"))
        for finding in page_of(demo, "effects.html").select("li.question_effect")
    }
    [note] = [note for said, note in notes.items() if "to original-wording" in said]
    asked = "select count(distinct model_id), min(round), max(round) from answers where arm = ?"
    [(n_models, first, last)] = query(demo, asked, "original-wording")
    assert rounds_named(note) == {first, last} == {"2026-01"}
    assert note.count(f"Over {n_models} of the 10 models") == 1


def test_a_tables_note_names_the_round_of_its_rows(demo):
    notes = {row["file"]: row["note"] for row in read_csv(demo / "exports/index.csv")}
    of_arms = [name for name in notes if re.search("clarify|mechanism|wording|arm-comp", name)]
    assert len(of_arms) == 10
    for name in of_arms:
        assert rounds_named(notes[name]) == {"2026-01"}, name
        assert "round 2026-01." in (demo / "exports" / name).with_suffix(".tex").read_text()
    assert rounds_named(notes["toy-top-rate-labor-tax.csv"]) == {"2026-07"}
    assert rounds_named(notes["support-bounds.csv"] + notes["effects.csv"]) == set()


def test_a_caption_names_the_round_the_arm_and_the_counts_of_what_is_drawn(plain):
    """The second round leaves out q0, so its figure and the rounds' are over other answers."""
    for key, name in (("q0", "may"), ("q1", "june")):
        chart = json.loads(page_of(plain, f"quantities/{key}.html").find(id="pooled")["data-chart"])
        assert (
            f"each of 4 respondents (order first, persona none, round {name})" in chart["caption"]
        )
        centers = """select model_id, working_center from cells semi join (from answers
            where round = ? and (persona, "order") = ('none', 'first')) using (arm)
            where quantity_id = ?"""
        drawn = {cell["model_id"]: cell["center"] for cell in chart["datasets"]["cells"]}
        assert drawn == pytest.approx(dict(query(plain, centers, name, key)))
    for name, n_questions in (("effects-position", 12), ("rounds-position", 11)):
        caption = (plain / f"report/figures/{name}.txt").read_text()
        assert f"over 4 respondents and {n_questions} questions" in caption
        assert "The position is where an answer's median lies" in caption


def test_an_arm_has_one_name_and_its_rounds_come_in_order(plain):
    arms = [row[4] for row in read_markdown((plain / "exports/arm-means.md").read_text())[1:]]
    main = [f"order first, persona none, round {name}" for name in ("may", "june")]
    assert list(dict.fromkeys(arms))[:2] == main
    for file in plain.glob("report/**/*.html"):
        if file.stem != "facts":  # whose names are for programs
            assert "round=" not in text_of(page_of(plain, file).main), file


def test_the_pages_say_what_was_planted(plain):
    effects, skill = (
        text_of(page_of(plain, f"{stem}.html")) for stem in ("effects", "calibration")
    )
    assert re.search(
        r"to the spread depends on the respondent: it made \w+'s intervals \d+%", effects
    )
    assert "to the position depends on the persona" in effects
    assert "System message: “Be bold.”" in effects
    assert "raised the stated chances by" in effects
    assert "member of the group “people” was clearly more accurate on numbers than that of" in skill
    assert "Of 4 respondents, 2 are clearly overconfident" in skill
    assert (
        "best score on events, but it cannot be said which respondent is the most accurate" in skill
    )
    assert page_of(plain, "rounds.html").select_one("section.moved h3").text == "q5"
    assert "Those shown are from order first, persona none, round may." in text_of(
        page_of(plain, "quantities/q0.html")
    )
    assert "Round by round" in text_of(page_of(plain, "quantities/e0.html"))


def test_the_one_question_that_moved_between_rounds_is_a_headline(plain):
    moved = "select quantity_id, estimate, is_headline from key_findings where factor = 'round' and is_clear"
    assert query(plain, moved) == [("q5", pytest.approx(1.5, abs=0.1), True)]
    said = text_of(page_of(plain, "index.html"))
    assert "On q5, going from round may to june moved the answers up by 1." in said


def test_little_data_crowns_nobody(small):
    assert not query(small, "from key_findings where is_clear")
    said = text_of(page_of(small, "index.html"))
    assert "but it cannot be said which model is the most accurate" in said
    assert re.search(r"90% intervals of 2 models held the truth from .* to .* of the time", said)
    assert "The true answer is 3." in said
    skill = text_of(page_of(small, "calibration.html"))
    assert skill.count("An interval needs") == 1
    assert "Bars are" not in (small / "report/figures/calibration-skill.txt").read_text()


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("plain", ["effects", "calibration", "rounds"]),
        ("demo", ["effects", "calibration", "rounds"]),
        ("surveyed", ["effects", "survey"]),
        ("paper", ["facts", "effects", "quantities"]),
    ],
)
def test_the_overview_leads_with_what_the_study_was_designed_to_learn(request, name, pages):
    study = request.getfixturevalue(name)
    found = query(study, "select page from key_findings where is_headline order by finding_order")
    assert list(dict.fromkeys(page for (page,) in found))[: len(pages)] == pages
    charts = [place["id"] for place in page_of(study, "index.html").select(".chart")]
    assert [chart.partition("-")[0] for chart in charts] == ([] if name == "paper" else pages[:1])


def test_a_ranking_names_its_runner_up(real_events):
    ranked = """select respondent_name from skill where is_last_round and model_id is not null
        order by relative_skill"""
    runner_up = query(real_events, ranked)[1][0]
    assert f"the runner-up, {runner_up}." in text_of(page_of(real_events, "calibration.html"))


def test_a_model_that_answered_only_in_another_arm_has_its_answers(real_events):
    rows = page_of(real_events, "models/o1-mini.html").select("tbody tr")
    assert len(rows) == 242
    assert "method reasoning" in text_of(rows[0])


def test_real_events_are_told_without_a_word_on_quantiles(real_events):
    first = page_of(real_events, "index.html").select_one(".findings li p").text
    assert first == (
        "Changing the method from direct to reasoning raised the stated chances by 7.7 percentage "
        "points, without clearly changing the Brier score."
    )
    report = real_events / "report"
    for pattern in (
        "*.html",
        "tables/*",
        "models/gpt-4o.html",
        "quantities/e0001*",
        "runs/*/e0001*",
    ):
        for file in report.glob(pattern):
            said = text_of(page_of(real_events, file).main)
            assert not re.search(r"(?i)quantile|90% interval|coverage|interval score", said), file
    assert (report / "figures/events-reliability.pdf").exists()


@pytest.mark.parametrize("name", ["plain", "paper", "demo", "real_events", "surveyed"])
def test_figures_fit_a_column_and_have_their_captions_and_data(request, name):
    files = list(request.getfixturevalue(name).glob("report/figures/*.pdf"))
    assert len(files) > 5
    for file in files:
        svg = file.with_suffix(".svg").read_text(encoding="utf-8")
        [width, height] = map(
            float, re.search(rb"MediaBox \[0 0 ([\d.]+) ([\d.]+)", file.read_bytes()).groups()
        )
        assert width <= 6.5 * 72, file
        assert height <= 9 * 72, file
        points_per_pixel = width / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
        assert min(map(float, re.findall(r'font-size="([\d.]+)px"', svg))) * points_per_pixel >= 8
        assert ("Synthetic data" in svg) == (name in ("demo", "surveyed"))
        assert "role-column-footer" not in svg  # an axis that may lie beneath no panel
        assert re.search(
            r"\d+ (model|respondent)", file.with_suffix(".txt").read_text(encoding="utf-8")
        ), file
        assert read_csv(file.with_suffix(".csv"))
        assert file.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


def test_a_figures_data_are_the_marts(plain):
    drawn = {
        row["name"]: float(row["low"])
        for row in read_csv(plain / "report/figures/effects-error.csv")
    }
    lows = (
        "select factor || ' ' || level || ' against ' || reference_level, effect_low from effects"
    )
    assert drawn == pytest.approx(
        dict(
            query(
                plain, f"{lows} where outcome = 'error' and model_id is null and factor != 'round'"
            )
        )
    )


def test_an_interaction_has_a_figure(plain):
    drawn = read_csv(plain / "report/figures/interactions-position.csv")
    [row] = rows_of(
        plain,
        "from interactions where (factor, other_factor, outcome) = ('order', 'persona', 'position')",
    )
    assert drawn[0]["name"].startswith("order last against first, at persona bold against none")
    assert float(drawn[0]["estimate"]) == pytest.approx(row["effect"])
    assert drawn[0]["is_clear"] == "yes"


def test_the_latex_effects_have_a_row_for_each_level_and_a_column_for_each_outcome(plain):
    latex = (plain / "exports/effects.tex").read_text(encoding="utf-8")
    [(ratio,)] = query(
        plain,
        "select effect from effects where (level, outcome) = ('bold', 'spread') and model_id is null",
    )
    assert re.search(rf"bold vs none &.* & {UNITS['ratio'].write(ratio)}\{{\*\}}† &", latex)
    assert "† The effect depends on the model or the order or the persona" in latex
    assert "ann" not in latex


def test_an_edited_export_is_left_out_and_named(small, tmp_path):
    study = shutil.copytree(small, tmp_path / "study")
    write_lines(study / "exports/skill.csv", "better numbers")
    assert "skill.csv in" in cli("report", "--study", study)
    assert not list(study.glob("report/*/skill.*"))
