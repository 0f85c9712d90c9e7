"""The report, opened from disk in a real browser."""

import re
import shutil
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import HOSTILE
from tests.support import cli, skip, write_lines

GAINS = "quantities/tax-capital_gains_realizations-elasticity-????????.html"
KINDS = ("*.html", "quantities/*.html", "models/*.html", "runs/*/*.html", "tables/*.html")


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
        expect(page.locator(".chart svg")).to_have_count(
            page.locator(".chart").count(), timeout=30_000
        )
        return page

    yield visit
    page.close()
    assert faults == []


@pytest.mark.parametrize("name", ["paper", "demo", "hostile"])
def test_every_kind_of_page_opens_and_fits_a_phone(request, visit, name):
    study = request.getfixturevalue(name)
    visit(study, "index.html").set_viewport_size({"width": 375, "height": 700})
    for kind in KINDS:
        for file in sorted((study / "report").glob(kind))[: None if kind == "*.html" else 2]:
            page = visit(study, file)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, file
            assert page.evaluate("window.owned") is None
            assert ("Synthetic data." in page.inner_text("body")) == (name == "demo")


def test_sections_appear_only_with_their_data(paper, demo):
    sections = [
        {file.stem for file in (study / "report").glob("*.html")} for study in (paper, demo)
    ]
    assert (sections[0] - sections[1], sections[1] - sections[0]) == ({"claims"}, {"calibration"})


def test_a_filter_narrows_the_chart_and_stays_in_the_address(paper, visit):
    page = visit(paper, GAINS)
    page.get_by_label("Country").select_option("China")
    page.get_by_label("Summary").select_option("bayes")
    assert page.url.endswith("#method=bayes&country=China")
    page.reload()
    expect(page.locator("#strip .mark-symbol").last.locator("path")).to_have_count(7)
    expect(page.get_by_label("Summary")).to_have_value("bayes")


def test_a_point_on_a_chart_leads_to_its_reply(paper, visit):
    page = visit(paper, GAINS, "#organization=Google")
    page.locator("#strip .mark-symbol").first.locator(
        "path[aria-label*='Gemini 3.5 Flash'][aria-label*='1.3']"
    ).last.click()
    page.wait_for_url(re.compile("#run-"))
    reply = page.locator(".reply:target")
    expect(reply).to_contain_text("misrecorded")
    expect(reply.locator("pre")).to_contain_text('"p05": -1.3')


def test_a_table_sorts_by_keyboard(paper, visit):
    page = visit(paper, "tables/armington-clarify-delta.html")
    page.get_by_role("button", name="Change").press("Enter")
    changes = [float(text) for text in page.locator("tbody td:nth-child(4)").all_inner_texts()]
    assert changes == sorted(changes) != []


def test_hostile_text_shows_as_text(hostile, visit):
    page = visit(hostile, "index.html")
    assert page.inner_text("h1") == HOSTILE
    page.locator("#heat .mark-rect.role-mark path").first.click()
    expect(page.locator("pre").first).to_contain_text(HOSTILE)
    assert not list(hostile.parent.glob("up*"))


@pytest.mark.parametrize("name", ["paper", "hostile"])
def test_links_stay_inside_and_nothing_private_or_heavy_is_there(request, name):
    report = request.getfixturevalue(name) / "report"
    files = {file.resolve() for file in report.rglob("*.*")}
    assets = sum(file.stat().st_size for file in (report / "assets").iterdir())
    for file in report.rglob("*.html"):
        text = file.read_text()
        assert len(text.encode()) + assets < 3e6
        assert not any(secret in text for secret in (str(report.parent), "sk-proj-0", "user_0"))
        for link in set(
            re.findall(r'<(?:a|script|link)[^<>]* (?:href|src)="([^"#][^"]*)"', text)
        ) - {"data:,"}:
            assert (file.parent / urldefrag(link).url).resolve() in files, (file, link)
    assert (report / "figures/overview.png").read_bytes().startswith(b"\x89PNG")


def test_a_folder_that_is_no_report_is_left_alone(study):
    write_lines(study / "report/thesis.tex", "precious")
    assert "not a report" in cli("report", "--study", study, status=1)
