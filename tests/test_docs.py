"""The docs' queries run, and what the docs show of their results is true."""

import json
import re

import pytest

from tests.support import ROOT, query, run
from warehouse.issue_kinds import ISSUE_KINDS
from warehouse.study.registries import REGISTRIES, Settings

QUERY = re.compile(r"```sql\n(.*?)```\n(?:\n((?:\|[^\n]*\n)+))?", re.DOTALL)


def queries(page):
    return QUERY.findall((ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "sql", [sql for page in ("guides/sql", "warehouse") for sql, _ in queries(f"docs/{page}.md")]
)
def test_a_query_answers_in_the_stock_shell(paper, sql):
    rows = json.loads(run("duckdb", "-readonly", "-json", paper / "beliefs.duckdb", "-c", sql))
    assert None not in rows[0].values()


@pytest.mark.parametrize(("sql", "table"), queries("docs/claims.md"))
def test_a_table_is_its_querys_result(paper, sql, table):
    shown = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    assert shown == [list(map(str, row)) for row in query(paper, sql)] != []


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text() == run("python", ROOT / "docs/commands.py")


def test_every_column_of_the_study_files_is_documented():
    page = (ROOT / "docs/study-files.md").read_text()
    names = {name for kind in (Settings, *REGISTRIES) for name in kind.columns()}
    assert {name for name in names if f"`{name}`" not in page} == set()


def test_every_kind_of_data_issue_is_documented():
    page = (ROOT / "docs/warehouse.md").read_text()
    assert {name for name in ISSUE_KINDS if f"`{name}`" not in page} == set()


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
            text = (page.parent / target).read_text(errors="replace").lower()
            headings = [
                re.sub(r"[^\w -]", "", h).replace(" ", "-")
                for h in re.findall("(?m)^#+ (.*)", text)
            ]
            assert not anchor or anchor in headings, (page, target, anchor)


def test_the_readmes_answer_is_the_pool(paper):
    [pool] = query(
        paper,
        "select pooled_p50, pooled_p05, pooled_p95 from panel_beliefs where quantity_id like '%frisch%'",
    )
    sentence = "about {:.2f}, with a 90% chance that it lies between {:.2f} and {:.2f}".format(
        *pool
    )
    assert sentence in " ".join((ROOT / "README.md").read_text().split())
