"""List the exported tables under the question that each answers, the most useful first."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml

from warehouse.exporting.formats import markdown_text

README = "README.md"
_FIRST, _NUMBERED, _OWN = "Start here", "The paper's tables, in its order", "Your own tables"
_BLANK = "Only dashes, since the study has no data for them"
_MOST_LEADING = 4
_PARQUETS = {
    "answers.parquet": "one flat row for each answer, with its scores, and so has `answers.csv`",
    "cells.parquet": "each model's pooled belief about each number",
    "runs.parquet": "every answer about a number",
    "event_runs.parquet": "every answer about an event",
}
Entry = TypeVar("Entry", bound=Mapping[str, str])  # a row of index.csv


@cache
def _contents() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yml").read_text(encoding="utf-8")))


def by_question(entries: Collection[Entry]) -> dict[str, list[Entry]]:
    """Group the index's rows, which are in its order. The first group repeats some of the rest."""
    by_mart: dict[str, list[Entry]] = {}
    for entry in entries:
        by_mart.setdefault(entry["mart"] if entry.get("has_data") != "no" else "", []).append(entry)
    blank = by_mart.pop("", [])
    numbered = [entry for entry in entries if entry["table"]]
    leading = [by_mart[mart][0] for mart in _contents()["leading"] if mart in by_mart]
    groups = {_NUMBERED: numbered} if numbered else {_FIRST: leading[:_MOST_LEADING]}
    for question, marts in _contents()["questions"].items():
        groups[question] = [each for mart in marts for each in by_mart.pop(mart, ())]
    groups[_OWN] = [each for found in by_mart.values() for each in found]
    groups[_BLANK] = blank
    return {question: found for question, found in groups.items() if found}


def readme(
    title: str, is_synthetic: bool, entries: Sequence[Mapping[str, str]], parquets: Collection[str]
) -> str:
    lines = [
        f"# Tables of {markdown_text(title)}{' (synthetic data)' if is_synthetic else ''}",
        "",
        "Each table is here three times: as `.md` to read, as `.tex` for a manuscript, and as "
        "`.csv` for programs. A table that would have no rows is left out. Every build "
        "writes this folder again, so keep your own edits elsewhere.",
        *(f"`{name}` has {what}." for name, what in _PARQUETS.items() if name in parquets),
    ]
    for question, found in by_question(entries).items():
        lines += ["", f"## {question}", ""]
        for entry in found:
            number = f"Table {entry['table']}. " if entry["table"] else ""
            name = Path(entry["file"]).stem
            lines.append(f"- [{name}]({name}.md): {number}{markdown_text(entry['title'])}")
    return "\n".join([*lines, ""])
