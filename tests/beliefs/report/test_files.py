"""The report's files, read without a browser."""

import html
import re
from urllib.parse import urldefrag

import pytest
from bs4 import BeautifulSoup

from tests.support import cli, write_lines

GAINS = "quantities/tax-capital_gains_realizations-elasticity-????????.html"


def text_of(study, pattern):
    """What a page says, without a browser."""
    page = next((study / "report").glob(pattern)).read_text()
    return " ".join(html.unescape(re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", page)).split())


def test_sections_appear_only_with_their_data(paper, demo):
    sections = [
        {file.stem for file in (study / "report").glob("*.html")} for study in (paper, demo)
    ]
    assert (sections[0] - sections[1], sections[1] - sections[0]) == (
        {"claims"},
        {"calibration", "rounds"},
    )


@pytest.mark.parametrize(
    ("pattern", "phrase"),
    [
        (
            GAINS,
            "in 5 the best guess lost its minus sign. Its center is 0.01 as recorded, and −0.55 re-read",
        ),
        ("models/gemini-3-5-flash*", "−0.55 as recorded: 0.01"),
        ("models/gemini-3-5-flash*", "10 of 31 0.243"),
        ("models/gemini-3-6-flash*", "of 31 −0.0867"),
        ("models/kimi-k3*", "All arms 420 669,554 $10.26"),
        ("models/claude-sonnet-4-6*", "Not counted: 390 runs that came with no record of cost."),
        ("models/claude-opus-5*", "The cost of the requests is unknown"),
        ("quantities.html", "elasticity 0.427 0.0777 to 1.24"),
        ("index.html", "stays the same in 18 of 18 analyses"),
        ("rereading.html", "main arm 53 12,090"),
        ("models.html", "No price is known for 847 requests. Not counted: 1,575 runs"),
        ("models/claude-opus-5*", "truncated The reply ended before its numbers."),
        ("models/gpt-5-5-*", "A change marked other wording compares two wordings"),
        ("quantities.html", "All of these — 186 176 94.6%"),
        ("robustness.html", "narrower than the 90% interval of every model"),
        ("tables/model-overview-labor-tax.html", "Success rate (%) Cost / successful run (US d"),
        ("runs/gpt-5-4-*/trade-armington*", "Center (elasticity)"),
        ("rereading.html", "0.717 as recorded: 0.85 0.027 to 3.23 1 of its 15 runs"),
        ("tables.html", "Table 7."),
    ],
)
def test_the_papers_pages_do_not_mislead(paper, pattern, phrase):
    assert phrase in text_of(paper, pattern)


def test_every_quantity_has_its_disagreement_and_the_papers_tables_come_in_order(paper):
    page = BeautifulSoup((paper / "report/quantities.html").read_text(), "html.parser")
    table = page.select_one("table.data")
    place = [cell.text for cell in table.select("th")].index("Disagreement (widths)")
    assert all(row.select("td")[place].get("data-sort") for row in table.select("tbody tr"))
    numbers = re.findall(r"Table (\w+)\. ", text_of(paper, "tables.html"))
    assert numbers[:27] == [*map(str, range(1, 8)), *(f"A{n}" for n in range(1, 21))]
    assert sorted(numbers[27:]) == sorted(numbers[:27])


@pytest.mark.parametrize("name", ["paper", "demo", "hostile"])
def test_links_stay_inside_and_reach_every_page_and_nothing_private_is_there(request, name):
    report = request.getfixturevalue(name) / "report"
    files = {file.resolve() for file in report.rglob("*.*")}
    assets = sum(file.stat().st_size for file in (report / "assets").iterdir())
    unreached = {file for file in files if file.suffix == ".html"}
    for file in report.rglob("*.html"):
        text = file.read_text()
        assert len(text.encode()) + assets < 3e6
        assert not any(secret in text for secret in (str(report.parent), "sk-proj-0", "user_0"))
        for link in set(
            re.findall(r'<(?:a|script|link)[^<>]* (?:href|src)="([^"#][^"]*)"', text)
        ) - {"data:,", "https://github.com/PolicyEngine/llm-econ-beliefs"}:
            target = (file.parent / urldefrag(link).url).resolve()
            assert target in files, (file, link)
            unreached -= {target} - {file.resolve()}
    assert unreached == set()
    assert (report / "figures/who-answers-high-or-low.png").read_bytes().startswith(b"\x89PNG")


def test_a_folder_that_is_no_report_is_left_alone(study):
    write_lines(study / "report/thesis.tex", "precious")
    assert "not a report" in cli("report", "--study", study, status=1)
