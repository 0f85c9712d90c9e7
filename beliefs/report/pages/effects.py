"""The pages Effects and Rounds, which set each level or round against its reference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from beliefs.report.arms import level_name
from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.drawing.plots import Chart
from beliefs.report.findings.effects import OUTCOMES, effect_anchor, interaction_anchor, outcome_of
from beliefs.report.pages.page import Page
from beliefs.report.pages.rounds import most_moved
from beliefs.report.tables import Cell, Column, Estimate, Part, Table, side_by_side
from beliefs.report.words import Row, counted, grouped_by, sentences
from warehouse.exporting.units import UNITS

_MOST_QUESTIONS = 24
_SOURCES = {
    "model": "Who answers",
    "arm": "How it was asked",
    "interaction": "The two together",
    "runs": "Chance between runs",
}
_OF_PAGE = "(factor = 'round') = ($1 = 'rounds')"
_BY_LEVEL = "factor = 'arm', factor, level_order, level"
_AVERAGES = f"""
    from effects where {_OF_PAGE} and coalesce(effect, movement_p_holm) is not null
    order by {_BY_LEVEL}, model_order
"""
_INTERACTIONS = f"""
    from interactions where {_OF_PAGE} and effect is not null
    order by {_BY_LEVEL}, other_factor, other_level_order
"""
# The questions that the findings name come first, so that each finding has its numbers here.
_QUESTIONS = f"""
    from question_effects
    join (select quantity_id, quantity_order, options from panel_quantities) using (quantity_id)
    left join (
        select quantity_id, min(finding_order) as told from key_findings
        where page = $1 group by all
    ) using (quantity_id)
    where effect is not null and {_OF_PAGE}
        and (has_few_families or n_personas is not null or (factor = 'round' and told is not null))
    qualify count(p_holm) over (partition by quantity_id) > 0
    order by told, quantity_order, {_BY_LEVEL}, model_order,
        list_position(options, option) nulls first
"""


def effects(catalog: Catalog) -> Iterator[Page]:
    page = _Comparisons(catalog, "effects")
    if not page.averages and not page.questions:
        return
    shares = catalog.rows("from variance_shares where share is not null order by source_order")
    sources = [row for row in shares if row["source"] in _SOURCES and row["n_arms"] > 1]
    said, arms = catalog.arms.said, grouped_by(page.averages + page.singles, "factor", "level")
    headings: dict[str, Column] = {
        "Comparison": level_name,
        "The level": lambda row: said(row["factor"], row["level"], row["reference_level"]),
        "Its reference": lambda row: said(row["factor"], row["reference_level"], row["level"]),
    }
    values = {
        "compared": page,
        "said": catalog.mart().table([rows[0] for rows in arms.values()], headings),
        "shares": [_shares(catalog, rows) for rows in _by_outcome(sources)],
        "stated": [row for row in shares if row["source"] == "stated"],
    }
    yield Page("effects.html", "effects", "Effects", values, page.figures())


def rounds(catalog: Catalog) -> Iterator[Page]:
    page = _Comparisons(catalog, "rounds")
    if page.averages or page.questions:
        moved = most_moved(catalog)
        figures = [each["chart"] for each in moved[:1]] + page.figures()
        yield Page("rounds.html", "rounds", "Rounds", {"compared": page, "moved": moved}, figures)


class _Comparisons:
    """Each question alone, all levels together, where they interact, and each level by model."""

    def __init__(self, catalog: Catalog, page: str) -> None:
        self.catalog, self.page = catalog, page
        self.mart = catalog.mart("effects")
        self.averages = catalog.rows(_AVERAGES, page)
        self.singles = catalog.rows(_QUESTIONS, page)
        self.interactions = catalog.rows(_INTERACTIONS, page)
        self.findings = catalog.rows(
            "from key_findings where page = ? order by finding_order", page
        )
        self.leading = next(iter(self.findings), {})
        self.outcomes = [rows[0]["outcome"] for rows in _by_outcome(self.averages + self.singles)]
        overall = [row for row in self.averages if row["model_id"] is None]
        crossed = [row for row in self.interactions if row["other_factor"] != "model"]
        self.has_intervals = any(row["effect_low"] is not None for row in overall)
        self.leads_with_singles = bool(self.leading.get("quantity_id")) or not self.has_intervals

        by_question = list(grouped_by(self.singles, "quantity_id").values())
        self.questions = [self._question(rows) for rows in by_question[:_MOST_QUESTIONS]]
        self.charts = [self._overall(rows) for rows in _by_outcome(self.averages, "effect")]
        self.tables = self._tables(overall, {"Comparison": level_name})
        self.crossed_charts = [self._crossed(rows) for rows in _by_outcome(crossed)]
        headings: dict[str, Column] = {
            "Effect of": level_name,
            "At": lambda row: level_name(row, "other_"),
        }
        self.crossed_tables = self._tables(crossed, headings, interaction_anchor)
        self.levels = [
            self._level(r) for r in grouped_by(self.averages, "factor", "level").values()
        ]

    def figures(self) -> list[Chart]:
        """Return the charts to save, starting with one that shows the first finding."""
        singles = [chart for each in self.questions for chart in each["charts"]][:2]
        by_model = [c for each in self.levels if each["is_open"] for c in each["charts"]]
        outcome = f"{self.page}-{self.leading.get('outcome')}"
        by_model = [chart for chart in by_model if chart.name.startswith(outcome)]
        charts = [*singles, *self.charts] if self.leads_with_singles else [*self.charts, *singles]
        charts.sort(key=lambda chart: not chart.name.startswith(outcome))
        return [*charts, *self.crossed_charts, *by_model]

    def _question(self, rows: list[Row]) -> Row:
        quantity = self.catalog.quantities[rows[0]["quantity_id"]]
        overall = [row for row in rows if row["model_id"] is None]
        # An expected place is drawn without its options.
        drawn = [row for row in overall if bool(row["option"]) == bool(overall[0]["option"])]
        drawn = [
            row | {"name": ": ".join(filter(None, [level_name(row), row["option"]]))}
            for row in drawn
        ]
        headings: dict[str, Column] = {"Comparison": level_name, "Option": "option"}
        by_model = headings | {self.catalog.noun.capitalize(): self._who}
        return {
            "quantity": quantity,
            "charts": [
                self._chart(same, f"{self._subject}, on {quantity['name']}", quantity["id"])
                for same in _by_outcome(drawn)
            ],
            "tables": self._tables(overall, headings),
            "by_model": self._tables([row for row in rows if row["model_id"]], by_model),
        }

    def _overall(self, rows: list[Row]) -> Chart:
        """Beneath an average stand the models that disagree on it."""
        differing = {
            (found["factor"], found["level"], each["name"])
            for found in self.findings
            if (found["finding_kind"], found["outcome"]) == ("models_differ", rows[0]["outcome"])
            for each in found["details"]
        }
        noun, drawn = self.catalog.noun, []
        for row in rows:
            if row["model_id"] is None:
                drawn.append(row | {"name": level_name(row), "group": f"Average over {noun}s"})
            elif (row["factor"], row["level"], row["model_id"]) in differing:
                name = f"{row['level']}, {self._who(row).text} only"
                drawn.append(row | {"name": name, "group": f"One {noun} alone"})
        return self._chart(
            drawn or [row | {"name": level_name(row)} for row in rows], self._subject
        )

    def _crossed(self, rows: list[Row]) -> Chart:
        rows = [r | {"name": f"{level_name(r)}, at {level_name(r, 'other_')}"} for r in rows]
        noun = outcome_of(self.catalog, rows[0]).noun
        brief = (
            f"Interactions: how much a level's effect on the {noun} changes at a level of another "
            "factor."
        )
        chart = self._chart(rows, "", brief=brief, title=f"Change in the effect on the {noun}")
        stem = "interactions" if self.page == "effects" else "interactions-rounds"
        return replace(chart, name=stem + chart.name.removeprefix(self.page))

    def _level(self, rows: list[Row]) -> Row:
        first, noun = rows[0], self.catalog.noun
        named = [row | {"name": self._who(row).text, "href": self._who(row).href} for row in rows]
        subject, key = f"{level_name(first)}, for each {noun}", (first["factor"], first["level"])
        return {
            "title": level_name(first),
            "is_open": first["n_models"] > 1
            and key == (self.leading.get("factor"), self.leading.get("level")),
            "charts": [
                self._chart(same, subject, *key, "by-model")
                for same in _by_outcome(named, "effect")
            ],
            "tables": self._tables(rows, {noun.capitalize(): self._who}, _model_anchor),
        }

    @property
    def _subject(self) -> str:
        return "each later round" if self.page == "rounds" else "each way of asking"

    def _chart(
        self, rows: list[Row], subject: str, *words: str, brief: str = "", title: str = ""
    ) -> Chart:
        """Draw one outcome. If the averages are over different counts, each row gives its own."""
        catalog, first = self.catalog, rows[0]
        outcome, unit = outcome_of(catalog, first), self.mart.unit(first, "effect")
        brief = brief or f"The effect on the {outcome.noun} of {subject}."
        scopes = {self._scope(row) for row in rows if not row.get("model_id")}
        over = f"An average is over {min(scopes, default=self._scope(first))}"
        if len(scopes) > 1:
            everyone = counted(len(catalog.models), catalog.noun)
            over = f"Of {everyone}, an average is over as many as its label says"
            rows = [
                row | {"below": None if row.get("model_id") else self._scope(row)} for row in rows
            ]
        caption = sentences(
            brief,
            catalog.define(first["outcome"]),
            f"{over}, with all else held fixed.",
            unit.meaning if unit.name == "widths" else None,
            "The dashed line is no effect.",
        )
        name = plots.named(self.page, first["outcome"], first.get("second_unit"), *words)
        axis = Axis.in_unit(title or outcome.axis, unit)
        return replace(plots.estimates(name, caption, rows, "effect", axis), brief=brief)

    def _scope(self, row: Row) -> str:
        models = counted(row["n_models"], self.catalog.noun)
        if row.get("quantity_id"):
            return models
        return f"{models} and {counted(row['n_questions'], self.catalog.asked(row['kind']))}"

    def _tables(
        self,
        rows: list[Row],
        names: dict[str, Column],
        anchor: Callable[[Row], str | None] = effect_anchor,
    ) -> list[Table]:
        """Return a table for each kind of question, with a column for each outcome."""
        keys = ("factor", "level", "model_id", "option", "other_factor", "other_level")
        tables = []
        in_order = sorted(rows, key=lambda row: list(OUTCOMES).index(row["outcome"]))
        for same in grouped_by(in_order, "kind").values():
            headings = dict(names)
            for first, *_ in _by_outcome(same):
                title = outcome_of(self.catalog, first).title
                headings[title] = Part(first["outcome"], Estimate("effect", "p_holm"))
            if self.catalog.noun.capitalize() not in names:
                headings[f"{self.catalog.noun.capitalize()}s"] = self._n_models
            headings |= {
                "Differs from the others in": self._stands_out,
                "Questions": _n_questions,
                "Personas": "n_personas",
                "Movement": self._movement,
                "Movement of the spread": Part("spread", self._movement_p),
                "The model that answered changed": "served_model_change",
                "Remark": "no_interval_reason",
            }
            tables.append(self.mart.table(side_by_side(same, keys, "outcome"), headings, anchor))
        return tables

    def _who(self, row: Row) -> Cell:
        if row["model_id"]:
            return self.catalog.models[row["model_id"]]["link"]  # type: ignore[no-any-return]
        return Cell(f"Average of {self.catalog.some(row['n_models'])}")

    def _n_models(self, row: Row) -> Cell:
        counts = _span(list(row["parts"].values()), "n_models")
        return Cell(f"{counts} of {len(self.catalog.models)}", row["n_models"])

    def _movement(self, row: Row) -> Cell | None:
        size, p_value = self.mart.cell(row, "typical_shift"), self._movement_p(row)
        if row["is_ratio"] or not size or not p_value:
            return None
        return replace(size, below=[p_value.text])

    def _movement_p(self, row: Row) -> Cell | None:
        p_value = row.get("movement_p_holm")
        return None if p_value is None else Cell(f"p {UNITS['p-value'].text(p_value)}", p_value)

    def _stands_out(self, row: Row) -> str:
        if row.get("quantity_id"):
            return ""
        wanted = (row["factor"], row["level"], row["kind"], "model", row.get("model_id"))
        keys = ("factor", "level", "kind", "other_factor", "other_level")
        return ", ".join(
            f"{outcome_of(self.catalog, each).noun} (p {self.mart.text(each, 'p_holm')})"
            for each in sorted(self.interactions, key=lambda each: each["outcome"])
            if each["is_clear"] and tuple(map(each.get, keys)) == wanted
        )


def _by_outcome(rows: list[Row], needed: str = "outcome") -> list[list[Row]]:
    """Group the rows that have a column by outcome, in our order, and then by unit."""
    known = sorted(
        (row for row in rows if row[needed] is not None),
        key=lambda row: list(OUTCOMES).index(row["outcome"]),
    )
    groups, seen = [], set()
    for (outcome, unit, name), same in grouped_by(known, "outcome", "unit", "unit_name").items():
        groups.append(
            [row | {"second_unit": name or unit} for row in same] if outcome in seen else same
        )
        seen.add(outcome)
    return groups


def _model_anchor(row: Row) -> str | None:
    """The average has its anchor in the table of all levels."""
    return effect_anchor(row) if row["model_id"] else None


def _n_questions(row: Row) -> Cell | None:
    if row.get("quantity_id"):
        return None
    parts = list(row["parts"].values())
    scored = [part for part in parts if part["outcome"] in ("error", "coverage", "brier")]
    asked = _span([part for part in parts if part not in scored] or parts, "n_questions")
    below = []
    if scored and _span(scored, "n_questions") != asked:
        below.append(f"{_span(scored, 'n_questions')} scored")
    if row["n_families"] != row["n_questions"]:
        below.append(counted(row["n_families"], "family", "families"))
    return Cell(asked, row["n_questions"], below=below)


def _span(rows: Sequence[Row], column: str) -> str:
    low, high = (pick(row[column] for row in rows) for pick in (min, max))
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _shares(catalog: Catalog, rows: list[Row]) -> Chart:
    first, what = rows[0], outcome_of(catalog, rows[0]).noun
    names = _SOURCES | ({"runs": "Which persona it is"} if catalog.n_personas else {})
    left_out = counted(first["n_arms_left_out"], "arm")
    caption = sentences(
        f"Each source's share of the variance in {what}, over {catalog.some(first['n_models'])}, "
        f"{counted(first['n_arms'], 'arm')} and {counted(first['n_questions'], 'question')}"
        + (f" in the round {first['round']}." if first["round"] else "."),
        f"That leaves out {left_out} with fewer {catalog.noun}s or far fewer questions."
        if first["n_arms_left_out"]
        else None,
        "A share near zero can come out negative.",
    )
    return plots.estimates(
        plots.named("variance-shares", first["outcome"]),
        caption,
        [row | {"name": names[row["source"]]} for row in rows],
        "share",
        Axis.in_unit(f"Share of the variance in {what}", UNITS["share"]),
        marks=plots.reference(0),
    )
