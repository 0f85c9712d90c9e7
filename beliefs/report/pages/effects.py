"""The pages Effects and Rounds, which set each level or round against its reference."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from beliefs.report.arms import level_name
from beliefs.report.catalog import Catalog
from beliefs.report.columns import ends
from beliefs.report.drawing import plots
from beliefs.report.findings.effects import OUTCOMES, effect_anchor, interaction_anchor, outcome_of
from beliefs.report.page import Cell, Page, Row, count, counted, sentences
from beliefs.report.pages import paths
from beliefs.report.pages.question_effects import by_question

_SOURCES = {
    "model": "Who answers",
    "arm": "How it was asked",
    "interaction": "The two together",
    "runs": "Chance between runs",
}
_KEY = (
    "Bars are 95% intervals over questions, and the dashed line is no effect. A filled mark is "
    "clear: its p-value is under 0.05 after adjusting for all of the study's tests."
)


def effects(catalog: Catalog) -> Iterator[Page]:
    values, charts, figures = _Comparisons(catalog, "effects").parts()
    shares = catalog.rows("from variance_shares where share is not null order by source_order")
    values["stated"] = [row for row in shares if row["source"] == "stated"]
    for outcome in OUTCOMES:
        rows = [row for row in shares if row["outcome"] == outcome and row["source"] in _SOURCES]
        if rows and rows[0]["n_arms"] > 1:
            charts[f"shares-{outcome}"] = _shares(catalog, rows)
    values["shares"] = [name for name in charts if name.startswith("shares-")]
    said = [
        {
            "Comparison": level["title"],
            "The level": catalog.arms.said(*_level(row), row["reference_level"]) or None,
            "Its reference": catalog.arms.said(row["factor"], row["reference_level"], row["level"])
            or None,
        }
        for level in values["levels"]
        for row in [level["row"]]
    ]
    values["said"] = [row for row in said if row["The level"] or row["Its reference"]]
    if values["levels"] or values["questions"]:
        yield Page("effects.html", "effects", "Effects", values, charts, figures)


def _shares(catalog: Catalog, rows: list[Row]) -> Row:
    first, columns = rows[0], catalog.columns("variance_shares")
    what = outcome_of(columns, first).noun
    left_out = counted(first["n_arms_left_out"], "arm")
    caption = sentences(
        f"Each source's share of the variance in {what}, over {catalog.some(first['n_models'])}, "
        f"{counted(first['n_arms'], 'arm')} and {counted(first['n_questions'], 'question')}"
        + (f" in the round {first['round']}." if first["round"] else "."),
        f"That leaves out {left_out} that only some were asked in."
        if first["n_arms_left_out"]
        else "",
        "Bars are 95% intervals. A share near zero can come out negative.",
    )
    return plots.intervals(
        plots.named("variance-shares", first["outcome"]),
        caption,
        [{"name": _SOURCES[row["source"]]} | ends(row, "share") for row in rows],
        columns.axis(f"Share of the variance in {what}", first, "share"),
        marks=plots.reference(0),
    )


def rounds(catalog: Catalog) -> Iterator[Page]:
    values, charts, figures = _Comparisons(catalog, "rounds").parts()
    if values["levels"] or values["questions"]:
        values["moved"], drawn = paths.most_moved(catalog)
        yield Page("rounds.html", "rounds", "Rounds", values, drawn | charts, ["path-0", *figures])


class _Comparisons:
    """All levels together, then where they interact, and then each level model by model."""

    def __init__(self, catalog: Catalog, page: str) -> None:
        self.catalog, self.page, self.columns = catalog, page, catalog.columns("effects")
        is_round = "(factor = 'round') = ?", page == "rounds"
        order = "order by factor = 'arm', factor, level_order, level"
        rows = catalog.rows(f"from effects where {is_round[0]} {order}, model_order", is_round[1])
        self.rows = [row for row in rows if (row["effect"], row["movement_p_holm"]) != (None, None)]
        self.interactions = catalog.rows(
            f"from interactions where {is_round[0]} and effect is not null "
            f"{order}, other_factor, other_level_order",
            is_round[1],
        )
        self.findings = catalog.rows(
            "from key_findings where page = ? order by finding_order", page
        )

    def parts(self) -> tuple[Row, dict[str, Row], list[str]]:
        """Return a page's values and charts, and the charts to save."""
        levels: list[Row] = []
        sized = [row for row in self.rows if row["effect"] is not None]
        charts = {name: self._overall(rows) for name, rows in self._outcomes(sized)}
        figures, leading = list(charts), next(iter(self.findings), {})
        for (factor, level), group in itertools.groupby(self.rows, _level):
            rows, key = list(group), str(len(levels))
            for name, part in self._outcomes([row for row in rows if row["effect"] is not None]):
                charts[f"{name}-{key}"] = self._by_model(part)
            is_open = bool(leading) and _level(leading) == (factor, level)
            if is_open and rows[0]["n_models"] > 1:
                figures.append(f"{leading['outcome']}-{key}")
            levels.append(
                {"key": key, "title": level_name(rows[0]), "is_open": is_open, "row": rows[0]}
                | {"tables": self._tables(rows, self._model_row)}
            )
        questions, drawn = by_question(self.catalog, self.page)
        overall = [row for row in self.rows if row["model_id"] is None]
        crossed = [row for row in self.interactions if row["other_factor"] != "model"]
        values = {
            "levels": levels,
            "questions": questions,
            "has_intervals": any(row["effect_low"] is not None for row in overall),
            "key": _KEY,
            "outcomes": [name for name, _ in self._outcomes(self.rows)],
            "tables": self._tables(overall, self._level_row),
            "interactions": self._tables(crossed, self._interaction_row),
        }
        return values, charts | drawn, [*figures, *list(drawn)[:2]]

    def _outcomes(self, rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
        for outcome in OUTCOMES:
            if found := [row for row in rows if row["outcome"] == outcome]:
                yield outcome, found

    def _overall(self, rows: list[Row]) -> Row:
        """Beneath an average stand the models that disagree on it."""
        differing = {
            (*_level(found), each["name"])
            for found in self.findings
            if (found["finding_kind"], found["outcome"]) == ("models_differ", rows[0]["outcome"])
            for each in found["details"]
        }
        noun, drawn = self.catalog.noun, []
        for row in rows:
            if row["model_id"] is None:
                drawn.append(row | {"name": level_name(row), "group": f"Average over {noun}s"})
            elif (*_level(row), row["model_id"]) in differing:
                name = f"{row['level']}, {self.catalog.models[row['model_id']]['name']} only"
                drawn.append(row | {"name": name, "group": f"One {noun} alone"})
        subject = "each later round" if self.page == "rounds" else "each way of asking"
        return self._chart(plots.named(self.page, rows[0]["outcome"]), subject, drawn)

    def _by_model(self, rows: list[Row]) -> Row:
        first = rows[0]
        name = plots.named(self.page, first["outcome"], first["factor"], first["level"], "by-model")
        drawn = [
            row | {"name": who.text, "href": who.href} for row in rows for who in [self._who(row)]
        ]
        return self._chart(name, f"{level_name(first)}, for each {self.catalog.noun}", drawn)

    def _chart(self, name: str, subject: str, rows: list[Row]) -> Row:
        first, outcome = rows[0], outcome_of(self.columns, rows[0])
        overall = [row for row in rows if row["model_id"] is None] or rows
        models, questions = (_span(overall, column) for column in ("n_models", "n_questions"))
        brief = f"The effect on the {outcome.noun} of {subject}."
        asked = self.catalog.asked(first["kind"])
        caption = sentences(
            brief,
            f"An average is over {models} {self.catalog.noun}{'' if models == '1' else 's'} and "
            f"{questions} {asked}{'' if questions == '1' else 's'}, with all else held fixed.",
            self.columns.unit(first, "effect").meaning,
            _KEY,
            "A mark alone has no interval." if any(r["effect_low"] is None for r in rows) else "",
        )
        axis = self.columns.axis(outcome.axis, first, "effect")
        drawn = plots.intervals(name, caption, [row | ends(row, "effect") for row in rows], axis)
        return drawn | {"brief": brief}

    def _tables(self, rows: list[Row], make_row: Callable[[list[Row]], Row]) -> list[list[Row]]:
        """Return a table for each kind of question, with a column for each outcome."""
        tables: dict[str, dict[tuple[str | None, ...], list[Row]]] = {"number": {}, "event": {}}
        for row in rows:
            key = (*_level(row), *map(row.get, ("model_id", "other_factor", "other_level")))
            tables[row["kind"]].setdefault(key, []).append(row)
        return [
            [make_row([row for _, [row] in self._outcomes(same)]) for same in table.values()]
            for table in tables.values()
            if table
        ]

    def _estimates(self, rows: list[Row], mart: str = "effects") -> Row:
        cells: Row = {}
        for row in rows:
            title = outcome_of(self.columns, row).title
            cells |= self.catalog.columns(mart).estimate(title, row, "effect", "p_holm")
        return cells

    def _counts(self, rows: list[Row]) -> Row:
        plain = [row for row in rows if not row.get("is_accuracy")] or rows
        scored = [row for row in rows if row.get("is_accuracy")]
        models = f"{_span(rows, 'n_models')} of {len(self.catalog.models)}"
        below = (
            [f"{_span(scored, 'n_questions')} scored"]
            if scored and _span(scored, "n_questions") != _span(plain, "n_questions")
            else []
        )
        if rows[0]["n_families"] != rows[0]["n_questions"]:
            below.append(counted(rows[0]["n_families"], "family", "families"))
        return {
            f"{self.catalog.noun.capitalize()}s": None if rows[0].get("model_id") else models,
            "Questions": Cell(_span(plain, "n_questions"), rows[0]["n_questions"], below=below),
        }

    def _movement(self, rows: list[Row]) -> Row:
        cells: Row = {}
        for row in filter(lambda row: row["movement_p_holm"] is not None, rows):
            p_value = f"p {self.columns.text(row, 'movement_p_holm')}"
            if row["is_ratio"]:
                cells["Movement of the spread"] = Cell(p_value, row["movement_p_holm"])
            elif size := self.columns.cell(row, "typical_shift"):
                heading = self.columns.heading("Movement", row, "typical_shift")
                cells[heading] = replace(size, below=[p_value])
        return cells | {"The model that answered changed": rows[0]["served_model_change"]}

    def _level_row(self, rows: list[Row]) -> Row:
        name = {"Comparison": level_name(rows[0]), "_id": effect_anchor(rows[0])}
        return name | self._estimates(rows) | self._counts(rows) | self._movement(rows)

    def _model_row(self, rows: list[Row]) -> Row:
        first, columns = rows[0], self.catalog.columns("interactions")
        apart = [
            f"{outcome_of(self.columns, row).noun} (p {columns.text(row, 'p_holm')})"
            for row in self.interactions
            if row["is_clear"] and row["other_factor"] == "model" and row["kind"] == first["kind"]
            if (*_level(row), row["other_level"]) == (*_level(first), first["model_id"])
        ]
        return (
            {self.catalog.noun.capitalize(): self._who(first)}
            | {"_id": first["model_id"] and effect_anchor(first)}
            | self._estimates(rows)
            | {"Differs from the others in": ", ".join(sorted(apart)) or None}
            | {"Questions": self._counts(rows)["Questions"]}
            | self._movement(rows)
            | {"Remark": first["no_interval_reason"]}
        )

    def _interaction_row(self, rows: list[Row]) -> Row:
        first = rows[0]
        other = {key: first[f"other_{key}"] for key in ("factor", "level", "reference_level")}
        name = {"Effect of": level_name(first), "At": level_name(other)}
        name["_id"] = interaction_anchor(first)
        return name | self._estimates(rows, "interactions") | self._counts(rows)

    def _who(self, row: Row) -> Cell:
        if row["model_id"]:
            return self.catalog.models[row["model_id"]]["link"]  # type: ignore[no-any-return]
        return Cell(f"Average of {self.catalog.some(row['n_models'])}")


def _level(row: Row) -> tuple[str, str]:
    return row["factor"], row["level"]


def _span(rows: list[Row], column: str) -> str:
    low, high = (count(pick(row[column] for row in rows)) for pick in (min, max))
    return low if low == high else f"{low} to {high}"
