"""The report, opened from disk in a real browser."""

import csv
import re
import shutil
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.beliefs.report.test_files import GAINS, text_of
from tests.conftest import HOSTILE
from tests.support import cli, query, skip, write_csv, write_lines
from warehouse.exporting.notation import Notation

FOLDERS = ("quantities", "models", "runs/*", "tables", "robustness", "cautions", "findings")


@pytest.fixture(scope="module")
def awkward(once):
    """People and a model, at three levels, on billions, a tiny chance and one long interval."""

    def make(folder):
        write_lines(folder / "study.toml", "runs = 1", "quantiles = [5, 50, 95]")
        write_lines(
            folder / "models.csv",
            "model_id,litellm_model,vendor,method",
            *("ann,none,,paper form", "bo,none,,phone", "llm,none,Acme,API"),
        )
        write_lines(
            folder / "quantities.csv",
            "quantity_id,name,definition,scale,lower_support,upper_support",
            *("count,Count,A count.,,,", "risk,Risk,A chance.,logit,0,1", "vague,V,A guess.,,,"),
        )
        write_lines(
            folder / "findings.csv",
            "sentence,evidence",
            "The lowest count is {lowest_center:count}.,count;nowhere",
            "This is {no_fact}.,",
        )
        rows = [
            {"model_id": who, "quantity_id": key, "p05": x * 0.8, "p50": x, "p95": x * 1.5}
            for who, factor in (("ann", 1), ("bo", 1.1), ("llm", 1.4))
            for key, size in (("count", 9_652_783_387), ("risk", 2.934e-5))
            for x in [size * factor]
        ]
        rows += [
            {"model_id": who, "quantity_id": "vague", "p05": 1, "p50": 2, "p95": end}
            for who, end in (("ann", 3), ("bo", 3), ("llm", 40))
        ]
        cli("import", write_csv(folder / "answers.csv", rows), cwd=folder)
        return cli("build", cwd=folder) + cli("report", cwd=folder)

    return once("awkward", make)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Open pages, and fail on any error, dialog, or request that leaves the report's folder."""
    page, faults, allowed = browser.new_page(), [], []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("requestfailed", faults.append)
    page.on(
        "request",
        lambda request: (
            unquote(request.url).startswith(tuple(allowed)) or faults.append(request.url)
        ),
    )

    def visit(study, path, fragment=""):
        allowed.append(f"file://{study}/report/")
        file = path if not isinstance(path, str) else next((study / "report").glob(path))
        page.goto(file.as_uri() + fragment)
        expect(page.locator(".chart:visible svg")).to_have_count(
            page.evaluate(
                "[...document.querySelectorAll('.chart')].filter(c => c.checkVisibility()).length"
            ),
            timeout=30_000,
        )
        return page

    yield visit
    page.close()
    assert faults == []


@pytest.mark.parametrize("name", ["paper", "demo", "hostile", "awkward", "surveyed", "played"])
def test_every_kind_of_page_opens_and_fits_a_phone(request, visit, name):
    study = request.getfixturevalue(name)
    visit(study, "index.html").set_viewport_size({"width": 390, "height": 700})
    for kind in ("*.html", *(f"{folder}/*.html" for folder in FOLDERS)):
        for file in sorted((study / "report").glob(kind))[: None if kind == "*.html" else 1]:
            page = visit(study, file)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, file
            assert page.evaluate("window.owned") is None
            assert ("Synthetic data." in page.inner_text("body")) == (name in ("demo", "surveyed"))


def test_the_findings_fill_the_first_screen(paper, demo, visit):
    for study, phrases in (
        (
            paper,
            [
                "from 29.8% (Qwen 3.7 Max)",
                "not the paper's.",
                "Of the 28 models with a score",
                "176 (94.6%) lie inside",
                "The sign of the correlation",
                "53 of 12,090",
            ],
        ),
        (demo, ["the intervals 24% wider", "4 of the 10 models", "going from round 2026-01"]),
    ):
        page = visit(study, "index.html")
        findings, box = (
            page.locator(".findings li"),
            page.locator(".findings li p").nth(-2).bounding_box(),
        )
        assert page.viewport_size == {"width": 1280, "height": 720}
        assert box["y"] < 720
        expect(findings.filter(has=page.get_by_role("link"))).to_have_count(
            6 if study is paper else 5
        )
        for phrase in phrases:
            expect(page.locator(".findings")).to_contain_text(phrase)


def test_a_failing_claim_is_two_clicks_from_its_reply(paper, visit):
    page = visit(paper, "claims.html")
    expect(page.locator("h2").first).to_contain_text("change a conclusion")
    page.locator(".claim a").first.click()
    page.get_by_role("link", name="run 7", exact=True).click()
    expect(page.locator(".reply:target")).to_contain_text("misrecorded")
    assert (
        "Warning" not in (paper / "output.txt").read_text()
    )  # as evidence that leads nowhere gives


def test_menus_chart_table_and_address_always_agree(paper, visit):
    def agree(n_models, country):
        expect(page.locator("[name=country]")).to_have_value(country)
        expect(page.locator("#numbers tbody tr:visible")).to_have_count(n_models)
        centers = page.locator("#pooled:visible .mark-symbol").last
        expect(centers.locator("path")).to_have_count(n_models)

    page = visit(paper, GAINS)
    page.locator("[name=country]").select_option("China")
    page.get_by_role("link", name="Skip to the content").press("Enter")
    assert page.url.endswith("#country=China")
    page.reload()
    agree(7, "China")
    page.locator("#numbers a:visible").first.click()
    page.wait_for_url(re.compile("/runs/"))
    page.go_back()
    agree(7, "China")
    page.goto(urldefrag(page.url).url + "#")
    agree(31, "")
    assert page.get_by_label("Wave").locator("option").all_inner_texts()[-1].startswith("August")


def test_downloads_hold_what_is_on_screen(paper, visit):
    def saved(button):
        with page.expect_download() as download:
            button.click()
        assert "capital_gains" in download.value.suggested_filename
        assert "organization-anthropic" in download.value.suggested_filename
        return download.value.path().read_bytes()

    page = visit(paper, GAINS, "#organization=Anthropic")
    rows = list(csv.DictReader(saved(page.locator("#save-csv")).decode("utf-8-sig").splitlines()))
    assert [
        (row["Model"], float(row["Center (elasticity)"]))
        for row in sorted(rows, key=lambda r: r["Model"])
    ] == query(
        paper,
        "select model_name, center from cells join panel_models using (model_id) where arm = 'main' "
        "and organization = 'Anthropic' and quantity_id = 'tax.capital_gains_realizations.elasticity' order by 1",
    )
    assert list(rows[0])[:4] == ["Model", "Runs", "Center (elasticity)", "5% quantile (elasticity)"]
    svg = saved(page.locator("#figure-pooled [data-save=svg]")).decode()
    assert [text in svg for text in ("Anthropic.", "Claude Opus 5", "GPT")] == [
        True,
        True,
        False,
    ]
    assert f"what each of {len(rows)} of the 31 models" in svg
    expect(page.get_by_role("link", name="PDF")).to_be_hidden()
    assert saved(page.locator("#figure-density [data-save=png]")).startswith(b"\x89PNG")


def test_the_browser_pools_as_the_warehouse_does(paper, awkward, visit):
    solve = "[.05, .5, .95].map(p => fromWorking(quantile(pool.models, p)))"
    for study, path, key in (
        (paper, GAINS, "tax.capital_gains_realizations.elasticity"),
        (awkward, "quantities/risk.html", "risk"),
    ):
        [pooled] = query(
            study,
            f"select pooled_p05, pooled_p50, pooled_p95 from panel_beliefs where quantity_id = '{key}'",
        )
        assert visit(study, path).evaluate(solve) == pytest.approx(list(pooled), rel=1e-9)


def test_own_labels_filter_and_one_notation_serves_a_quantity(awkward, visit):
    page = visit(awkward, "quantities/count.html", "#method=paper+form")
    expect(page.locator("#together")).to_contain_text("median is 9.65 billion")
    expect(page.locator("#numbers tbody tr:visible")).to_contain_text(["9.65 billion"])
    expect(page.locator("#pooled")).to_contain_text("10 billion")
    page = visit(awkward, "quantities/risk.html", "#vendor=Acme")
    expect(page.locator("#together")).to_contain_text("median is 0.0000411")
    assert not re.search(r"\de[-−+]", page.inner_text("main"))
    assert "{" not in text_of(awkward, "runs/ann/count*")


def test_a_studys_own_sentences_come_first_or_say_why_not(awkward):
    overview, printed = text_of(awkward, "index.html"), (awkward / "output.txt").read_text()
    assert 0 < overview.index("The lowest count is 9.65 billion.") < overview.index("Together, the")
    assert "findings.csv cites 'nowhere'" in printed
    assert "findings.csv cites 'no_fact'" in printed


def test_a_point_on_a_chart_leads_to_its_reply(paper, visit):
    page = visit(paper, GAINS, "#organization=Google")
    page.locator("#pooled path[aria-label^='Gemini 3.5 Flash, run 15: −']").click()
    page.wait_for_url(re.compile("gemini-3-5-flash.*#run-.*15$"))
    expect(page.locator(".reply:target pre")).to_contain_text('"p50": -')


def test_the_heat_map_works_by_keyboard(paper, visit):
    page = visit(paper, "index.html")
    page.locator(".square[tabindex='0']").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("GPT-5.4 mini on Frisch elasticity of labor supply")


def test_a_column_sorts_by_value_and_not_by_its_print(paper, visit):
    page = visit(paper, "top-rates.html")
    page.get_by_role("button", name="Top rate").click()
    names = query(paper, "select model_name from paper_top_rate order by top_rate_p50, model_order")
    assert page.locator("tbody td:first-child").all_inner_texts() == [name for (name,) in names]


def test_a_table_sorts_by_keyboard(paper, visit):
    page = visit(paper, "tables/armington-clarify-delta.html")
    page.get_by_role("button", name="Change").press("Enter")
    changes = [float(text) for text in page.locator("tbody td:nth-child(4)").all_inner_texts()]
    assert changes == sorted(changes) != []


def test_totals_waves_and_small_p_values_sort_by_what_they_mean(paper, demo, visit):
    def column(page, heading):
        page.get_by_role("button", name=heading, exact=True).click()
        place = page.locator("th").all_inner_texts().index(heading) + 1
        return page.locator(f"td:nth-child({place})").all_inner_texts()

    assert column(visit(paper, "tables/tool-use-appendix.html"), "Model")[-1] == "All GPT models"
    waves = list(
        dict.fromkeys(column(visit(paper, "tables/correlates-model-summary.html"), "Wave"))
    )
    assert (waves[0], waves[-1][:6]) == ("April 2026", "August")
    assert column(visit(demo, "tables/effects.html"), "Adjusted p")[0] == "under 0.001"


def test_headings_stay_in_view_and_a_search_finds_a_minus(paper, visit):
    page = visit(paper, "index.html")
    page.locator("#heat tbody tr").last.scroll_into_view_if_needed()
    expect(page.locator("#heat thead")).to_be_in_viewport()
    page = visit(paper, "cautions/outside_support.html")
    page.evaluate("document.querySelector('tbody td').append('−0.0625')")
    page.get_by_role("searchbox").fill("-0.0625")
    expect(page.locator("tbody tr:visible")).to_have_count(1)


def test_a_visit_keeps_its_sort_and_its_panels_and_a_search_says_what_it_found(paper, visit):
    page = visit(paper, "effects.html")
    page.get_by_role("button", name="Spread (ratio)").first.click()
    page.locator("details:not([open]) summary").last.click()
    n_open, order = page.locator("details[open]").count(), page.locator("tbody").nth(1).inner_text()
    page.reload()
    expect(page.locator("details[open]")).to_have_count(n_open)
    assert page.locator("tbody").nth(1).inner_text() == order
    page = visit(paper, "tables/facts.html")
    page.get_by_role("searchbox").fill("no such thing")
    expect(page.get_by_role("status")).to_contain_text("No row matches")


def test_an_axis_follows_the_filter_and_says_when_it_cuts(paper, awkward, visit):
    span = "(([a, b]) => b - a)(axesOf('pooled').shown.domain)"
    whole = visit(paper, GAINS).evaluate(span)
    assert visit(paper, GAINS, "#organization=Anthropic").evaluate(span) < whole
    page = visit(awkward, "quantities/vague.html")
    expect(page.locator(".cut:visible")).to_contain_text("runs off the chart")


def test_python_and_the_browser_round_alike(awkward, visit):
    cases = [
        (18.95, 0),
        (0.1235, 0),
        (-1.2e-8, -9),
        (9.655e9, 9),
        (2.5e-12, 0),
        (1234.5, 0),
        (0, 0),
    ]
    script = "cases => cases.map(([value, power]) => write(value, {digits: 3, power}))"
    ours = [Notation(3, power)(value).replace("-", "−") for value, power in cases]
    assert visit(awkward, "quantities/count.html").evaluate(script, cases) == ours
    assert ours[:3] == ["19", "0.124", "−1.2e−8"]


def test_hostile_text_shows_as_text(hostile, visit):
    page = visit(hostile, "index.html")
    assert page.inner_text("h1") == HOSTILE
    page.locator(".square").first.click()
    expect(page.locator("pre").first).to_contain_text(HOSTILE)
    assert not list(hostile.parent.glob("up*"))
