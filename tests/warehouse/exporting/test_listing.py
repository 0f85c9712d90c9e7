"""Which tables are exported, how they are listed, and how much of a long one readers get."""

import re

import yaml

from tests.support import ROOT, read_csv, read_markdown


def test_a_table_for_readers_keeps_its_foremost_500_rows_and_says_where_the_rest_are(hostile):
    exports = hostile / "exports"
    assert [int(row["n"]) for row in read_csv(exports / "long.csv")] == list(range(1, 601))
    markdown, latex = ((exports / name).read_text() for name in ("long.md", "long.tex"))
    assert [int(n) for (n,) in read_markdown(markdown)[1:]] == list(range(101, 601))
    assert re.findall(r"(?m)^(\d+) \\\\", latex) == [str(n) for n in range(101, 601)]
    note = "Of its 600 rows, the table for readers has 500, the largest. long.csv has them all."
    assert note in markdown
    assert note in latex
    assert "has them all" not in (exports / "mine.md").read_text()


def test_a_table_of_dashes_is_listed_last(hostile):
    assert "no data for them\n\n- [support-bounds]" in (hostile / "exports/README.md").read_text()


def test_the_exports_are_listed_by_question(demo):
    listed = re.findall(r"\]\(([\w-]+)\.md\)", text := (demo / "exports/README.md").read_text())
    assert sorted(set(listed)) == sorted(
        file.stem for file in demo.glob("exports/*.tex") if "macros" not in file.name
    )
    assert (listed[0], "synthetic" in text, "Your own tables" in text) == ("effects", True, False)
    page = (demo / "report/tables.html").read_text()
    assert re.findall(r'<li><a href="tables/([\w-]+)\.html"', page) == listed


def test_every_exported_mart_answers_a_question():
    contents = yaml.safe_load((ROOT / "warehouse/exporting/listing.yml").read_text())
    exported_marts = [
        mart["name"]
        for file in ROOT.glob("warehouse/models/marts/*/*.yml")
        for mart in yaml.safe_load(file.read_text()).get("models", [])
        if mart.get("config", {}).get("meta", {}).get("export")
    ]
    assert "facts" in exported_marts
    assert set(exported_marts) <= {m for marts in contents["questions"].values() for m in marts}
