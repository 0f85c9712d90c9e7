"""The docs' queries run, and what the docs show of their results is true."""

import json
import re

import pytest

from tests.support import ROOT, query, run

QUERY = re.compile(r"```sql\n(.*?)```\n(?:\n((?:\|[^\n]*\n)+))?", re.DOTALL)


def queries(page):
    return QUERY.findall((ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "sql", [sql for page in ("cookbook", "warehouse") for sql, _ in queries(f"docs/{page}.md")]
)
def test_a_query_answers_in_the_stock_shell(paper, sql):
    rows = json.loads(run("duckdb", "-readonly", "-json", paper / "beliefs.duckdb", "-c", sql))
    assert None not in rows[0].values()


@pytest.mark.parametrize(("sql", "table"), queries("docs/claims.md") + queries("README.md"))
def test_a_table_is_its_querys_result(paper, sql, table):
    shown = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    assert shown == [list(map(str, row)) for row in query(paper, sql)] != []
