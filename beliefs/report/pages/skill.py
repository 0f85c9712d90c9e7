"""The page Skill: who is most accurate, ahead of whom, and whether stated chances are honest."""

from collections.abc import Iterator

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.drawing.figures import NARROW
from beliefs.report.drawing.plots import Chart
from beliefs.report.findings.skill import pair_anchor, respondent_anchor
from beliefs.report.pages.page import Page
from beliefs.report.tables import Cell, Column, Estimate, Part, Table, side_by_side
from beliefs.report.words import Row, counted, listed, upper
from warehouse.exporting.units import UNITS

_MOST_ARMS = 12
# The main ranking comes first, and then each arm and round in which those whom it lacks are ranked.
_SKILL = """
    select skill.*, overconfidence, overconfidence_low, overconfidence_high, p_holm, is_clear
    from skill
    left join (select 'event' as kind, * from event_calibration) using (arm, kind, model_id)
    qualify bool_or(is_last_round or (is_ranked_here and model_id is not null))
        over (partition by arm, kind)
    order by
        not is_last_round, arm not in (select arm from key_findings where page = 'calibration'),
        kind desc, arm, field_id, round(relative_skill, 9), respondent_name
"""
# The leader against each rival, the field's pool against its best member, and group against group.
_PAIRS = """
    with found as (from key_findings where arm = $1 and kind = $2)
    from skill_pairs where arm = $1 and kind = $2 and case
        when model_id is not null then other_model_id is not null and model_id in (
            select model_id from found where finding_kind in ('best', 'elsewhere')
        )
        when pool is not null then "group" is null and other_respondent_name in (
            select other_name from found where finding_kind = 'crowd'
        )
        else other_model_id is null and other_pool is null and not is_reversed
    end order by model_id is null, "group" is not null, round(relative_skill, 9),
        respondent_name, other_respondent_name
"""
_BINS = """
    select least(floor(round(10 * pit, 6)), 9) / 10 as low, low + 0.1 as high,
        count(*) as n_forecasts
    from calibration_scores where not is_pooled and arm = ? and pit is not null
    group by all order by low
"""


def skill(catalog: Catalog) -> Iterator[Page]:
    groups = list(catalog.grouped(_SKILL, "kind", "arm").values())
    if not (contests := [_Contest(catalog, rows) for rows in groups[:_MOST_ARMS]]):
        return
    arms = [contest.arm for contest in contests if contest.kind == "event"]
    reliability = _reliability(catalog, arms[0]) if arms else []
    main = [contest for contest in contests if contest.is_main]
    charts = [chart for c in main for chart in (c.ranking, c.rivals, c.coverage, c.histogram)]
    figures = [chart for chart in [*charts, *(r["chart"] for r in reliability[:1])] if chart]
    values = {"contests": contests, "reliability": reliability}
    yield Page("calibration.html", "skill", "Skill", values, figures)


class _Contest:
    """The scores on one kind of question, in one arm and round."""

    def __init__(self, catalog: Catalog, rows: list[Row]) -> None:
        self.catalog, self.rows = catalog, rows
        self.kind, self.arm, self.is_main = map(
            rows[0].__getitem__, ("kind", "arm", "is_last_round")
        )
        self.error, self.is_forecast = catalog.error(self.kind), all(r["is_forecast"] for r in rows)
        stem = "calibration" if self.kind == "number" else "events"
        self.stem = stem if self.is_main else plots.named(stem, self.arm)
        self.groups = sorted({self._group(row["group"]) for row in rows if row["model_id"]})
        self.pairs = catalog.rows(_PAIRS, self.arm, self.kind)
        self.ranking, self.coverage = self._ranking(), self._coverage()
        self.rivals, self.pools = self._rivals(), self._pools()
        self.histogram = self._histogram() if self.coverage else None

    def scope(self, rows: list[Row]) -> str:
        counts = {row["n_questions"] for row in rows}
        most = counted(max(counts), self.catalog.asked(self.kind))
        ids = {row.get(key) for row in rows for key in ("model_id", "other_model_id")} - {None}
        everybody = f"{self.catalog.some(len(ids))} and " if ids else ""
        return (
            f"Over {everybody}{'up to ' if len(counts) > 1 else ''}{most} with a known "
            f"answer{self.catalog.arms.scope(self.arm)}."
        )

    def table(self) -> Table:
        """The finding above says why the leader has no interval, so no row repeats that."""
        query = (
            "select remark from key_findings where finding_kind = 'best' and (kind, arm) = (?, ?)"
        )
        said = "".join(row["remark"] or "" for row in self.catalog.rows(query, self.kind, self.arm))
        headings: dict[str, Column] = {
            "Respondent": self._who,
            "Group": "group",
            f"Relative {self.error}": Estimate("relative_skill"),
            "Coverage": Estimate("coverage"),
            "Promised": "stated_coverage",
            "Overconfidence": Estimate("overconfidence", "p_holm"),
            "Questions": "n_questions",
            "Members": lambda row: listed(
                [self.catalog.models[key]["name"] for key in row["model_ids"] or ()]
            ),
            "Remark": lambda row: (row["remark"] or "").replace(said, "").strip(),
        }
        mart = self.catalog.mart("skill", "event_calibration")
        return mart.table(self.rows, headings, respondent_anchor)

    def coverage_table(self) -> Table | None:
        """Return each respondent's coverage at every central interval, if there are several."""
        rows = self.catalog.rows("from coverage where arm = ? order by respondent_name", self.arm)
        promises = sorted({row["stated_coverage"] for row in rows})
        headings: dict[str, Column] = {"Respondent": self._who}
        for share in promises:
            title = f"{UNITS['share'].in_full(round(share, 4))} interval"
            headings[title] = Part(share, Estimate("coverage"))
        lines = side_by_side(rows, ["respondent_name"], "stated_coverage")
        return self.catalog.mart("coverage").table(lines, headings) if len(promises) > 1 else None

    def pair_table(self) -> Table:
        def names(row: Row) -> tuple[str, str]:
            return row["respondent_name"], row["other_respondent_name"]

        headings: dict[str, Column] = {
            "Pair": lambda row: " against ".join(names(row)),
            "First over second": Estimate("relative_skill", "p_holm"),
            "Shared questions": "n_questions",
            "Remark": "no_interval_reason",
        }
        mart = self.catalog.mart("skill_pairs")
        return mart.table(self.pairs, headings, lambda row: pair_anchor(row, *names(row)))

    def _drawn(self, column: str) -> list[Row]:
        return [
            row
            | {"name": row["respondent_name"], "href": self._who(row).href, "is_clear": None}
            | {"group": self._group(row["group"], row["pool"])}
            for row in self.rows
            if row[column] is not None
        ]

    def _ranking(self) -> Chart | None:
        if len(rows := self._drawn("relative_skill")) < 2:
            return None
        caption = (
            f"Each {self.catalog.noun}'s {self.error} as a multiple of the usual one, on the "
            f"questions that it shares with the others. {self.scope(rows)} "
            f"{self.catalog.define('error' if self.kind == 'number' else 'brier')}"
        )
        if any(row["pool"] for row in rows):
            caption += " A pool combines its members' answers."
        axis = Axis.in_unit(f"Relative {self.error}; lower is better", UNITS["ratio"])
        name = f"{self.stem}-skill"
        return plots.estimates(name, caption, rows, "relative_skill", axis, groups=self.groups)

    def _rivals(self) -> Chart | None:
        rows = [
            row | {"name": row["other_respondent_name"], "group": self._group(row["other_group"])}
            for row in self.pairs
            if row["model_id"] and row["p_holm"] is not None
        ]
        return self._pairs("rivals", rows, rows[0]["respondent_name"], "rival") if rows else None

    def _pools(self) -> Chart | None:
        rows = [
            row
            | {"name": f"{row['respondent_name']} against {row['other_respondent_name']}"}
            | {"group": "Groups" if row["group"] else "The crowd and its best member"}
            | {"other_model_id": None}
            for row in self.pairs
            if not row["model_id"] and row["p_holm"] is not None
        ]
        return self._pairs("pools", rows, "the first", "second") if rows else None

    def _pairs(self, name: str, rows: list[Row], first: str, second: str) -> Chart:
        title = f"{upper(self.error)} of {first} over the {second}'s"
        caption = (
            f"{title}, on the questions that both answered. Below 1, {first} is better. "
            f"{self.scope(rows)}"
        )
        axis, groups = Axis.in_unit(title, UNITS["ratio"]), self.groups if name == "rivals" else ()
        name = f"{self.stem}-{name}"
        return plots.estimates(name, caption, rows, "relative_skill", axis, groups=groups)

    def _coverage(self) -> Chart | None:
        if not (rows := self._drawn("coverage")):
            return None
        promised = sorted({round(row["stated_coverage"], 2) for row in rows})
        return plots.estimates(
            f"{self.stem}-coverage",
            f"How often each {self.catalog.noun}'s intervals held the truth. {self.scope(rows)} "
            "The dashed line is what the intervals promise, and left of it is overconfident.",
            rows,
            "coverage",
            Axis.in_unit("Intervals that held the truth", UNITS["share"]),
            groups=self.groups,
            marks=[mark for share in promised for mark in plots.reference(share)],
        )

    def _histogram(self) -> Chart | None:
        caption = (
            "Where the truth fell in each answer, as the chance that it gave to lower values. "
            f"{self.scope(self._drawn('coverage'))} Flat is right. A U means intervals that are "
            "too narrow, a hump means intervals that are too wide, and a slope is a bias."
        )
        bins, name = self.catalog.rows(_BINS, self.arm), f"{self.stem}-histogram"
        chart = Chart("histogram", name, caption, {"points": bins}, bins, {"width": NARROW})
        return chart if bins else None

    def _group(self, group: str | None, pool: str | None = None) -> str:
        if group:
            return group
        has_groups = any(row["group"] for row in self.rows)
        alone = "In no group" if has_groups else f"One {self.catalog.noun}"
        return f"All {self.catalog.noun}s combined" if pool else alone

    def _who(self, row: Row) -> Cell:
        model = self.catalog.models.get(row["model_id"], {})
        flag = "benchmark" if model.get("is_benchmark") else None
        return Cell(row["respondent_name"], href=model.get("path"), flag=flag)


def _reliability(catalog: Catalog, arm: str) -> list[Row]:
    """Return the scores and the curves of each arm in the round of this one, which comes first."""
    scores = catalog.grouped("from event_calibration order by brier, model_name", "arm")
    points = catalog.grouped(
        "select *, model_name as name from event_reliability join panel_models using (model_id) "
        "order by model_order, probability",
        "arm",
    )
    headings: dict[str, Column] = {
        catalog.noun.capitalize(): lambda row: catalog.models[row["model_id"]]["link"],
        "Score": "brier",
        f"{catalog.asked('event').capitalize()}s": "n_questions",
        "Of the mean run": "brier_of_mean",
        "Of the median run": "brier_of_median",
        "Log score": "log_score",
        "Mean stated chance": "mean_probability",
        "Happened": "observed_share",
        "The score is": "score_name",
    }
    arms, parts = catalog.arms, []
    same_round = [key for key in scores if arms.round(key) == arms.round(arm)]
    for key in sorted(same_round, key=lambda key: (key != arm, key))[:_MOST_ARMS]:
        curves = points.get(key, [])
        caption = (
            f"Reliability curves of {catalog.some(len({point['model_id'] for point in curves}))}, "
            f"each with 20 scored questions or more{arms.scope(key)}. The line is the share of "
            "events that happened, fitted so that it never falls as the stated chance rises. On "
            "the dashed diagonal, chances mean what they say. A dot is one stated chance, sized by "
            "how often it was given."
        )
        name = plots.named("events-reliability", None if key == arm else key)
        chart = plots.reliability(name, caption, curves) if curves else None
        table = catalog.mart("event_calibration").table(scores[key], headings)
        parts.append({"arm": key, "chart": chart, "table": table})
    return parts
