"""The page Skill: who is most accurate, ahead of whom, and whether stated chances are honest."""

import itertools
from collections.abc import Iterator

from beliefs.report.catalog import Catalog
from beliefs.report.columns import ends
from beliefs.report.drawing import plots
from beliefs.report.drawing.figures import NARROW
from beliefs.report.findings.skill import pair_anchor, respondent_anchor
from beliefs.report.page import Cell, Page, Row, counted, listed, sentences
from beliefs.report.pages.reliability import reliability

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
# The leader against each rival, the field's pools against its best member, and group against group.
_PAIRS = """
    from skill_pairs where arm = $1 and kind = $2 and case
        when model_id is not null then model_id = $3 and other_model_id is not null
        when pool is not null then "group" is null and other_model_id = $4
        else other_model_id is null and other_pool is null and not is_reversed
    end order by model_id is null, "group" is not null, round(relative_skill, 9),
        respondent_name, other_respondent_name
"""


def skill(catalog: Catalog) -> Iterator[Page]:
    groups = itertools.groupby(catalog.rows(_SKILL), lambda row: (row["kind"], row["arm"]))
    contests = [_Contest(catalog, list(rows)) for _, rows in itertools.islice(groups, _MOST_ARMS)]
    charts = {
        f"{name}-{contest.key}": chart for contest in contests for name, chart in contest.charts()
    }
    arm = next((contest.arm for contest in contests if contest.kind == "event"), None)
    tables, curves = reliability(catalog, arm) if arm else ([], {})
    main = ("skill-number", "skill-event", "rivals-number", "rivals-event", "coverage-number")
    figures = [*main, "histogram-number", "reliability-0"]
    if contests:
        values = {"contests": contests, "reliability": tables}
        yield Page("calibration.html", "skill", "Skill", values, charts | curves, figures)


class _Contest:
    """The scores on one kind of question, in one arm and round."""

    def __init__(self, catalog: Catalog, rows: list[Row]) -> None:
        self.catalog, self.rows, self.columns = catalog, rows, catalog.columns("skill")
        self.kind, self.arm = rows[0]["kind"], rows[0]["arm"]
        self.error = catalog.error(self.kind)
        self.groups = sorted({self._group(row["group"]) for row in rows if row["model_id"]})
        self.is_main = rows[0]["is_last_round"]
        self.key = self.kind if self.is_main else plots.named(self.kind, self.arm)
        self.is_forecast = all(row["is_forecast"] for row in rows)
        leader = (
            "from key_findings where finding_kind in ('best', 'elsewhere') and kind = ? and arm = ?"
        )
        self.best = next(iter(catalog.rows(leader, self.kind, self.arm)), {})
        members = [row for row in rows if row["is_in_field"] and not row["is_benchmark"]]
        crowd = "from key_findings where finding_kind = 'crowd' and kind = ? and arm = ?"
        named = {row["other_name"] for row in catalog.rows(crowd, self.kind, self.arm)}
        members.sort(key=lambda row: row["respondent_name"] not in named)
        leaders = self.best.get("model_id"), members[0]["model_id"] if members else None
        self.pairs = catalog.rows(_PAIRS, self.arm, self.kind, *leaders)
        most = counted(max(row["n_questions"] for row in rows), catalog.asked(self.kind))
        is_even = len({row["n_questions"] for row in rows}) == 1
        everybody = catalog.some(sum(row["model_id"] is not None for row in rows))
        self.scope = (
            f"Over {everybody} and {'' if is_even else 'up to '}{most} with a known "
            f"answer{catalog.arms.scope(self.arm)}."
        )

    def table(self) -> list[Row]:
        events = self.catalog.columns("event_calibration")
        return [
            {"Respondent": self._who(row), "_id": row["model_id"] and respondent_anchor(row)}
            | {"Group": row["group"]}
            | self.columns.estimate(
                f"Relative {self.error}", row | {"is_clear": False}, "relative_skill"
            )
            | self.columns.estimate("Coverage", row, "coverage")
            | self.columns.cells(row, {"Promised": "stated_coverage"})
            | events.estimate("Overconfidence", row, "overconfidence", "p_holm")
            | self.columns.cells(row, {"Questions": "n_questions"})
            | {"Members": self._members(row), "Remark": row["remark"]}
            for row in self.rows
        ]

    def coverage_table(self) -> list[Row]:
        """Return each respondent's coverage at every central interval, if there are several."""
        query = "from coverage where arm = ? order by stated_coverage"
        found = self.catalog.rows(query, self.arm) if self.kind == "number" else []
        if len({row["stated_coverage"] for row in found}) < 2:
            return []
        table: dict[str, Row] = {
            row["respondent_name"]: {"Respondent": self._who(row)} for row in self.rows
        }
        for row in found:
            title = f"{100 * row['stated_coverage']:.4g}% interval"
            cell = self.catalog.columns("coverage").estimate(title, row, "coverage")
            table[row["respondent_name"]] |= cell
        return [row for row in table.values() if len(row) > 1]

    def pair_table(self) -> list[Row]:
        columns = self.catalog.columns("skill_pairs")
        return [
            {"Pair": f"{names[0]} against {names[1]}", "_id": pair_anchor(row, *names)}
            | columns.estimate("First over second", row, "relative_skill", "p_holm")
            | columns.cells(row, {"Shared questions": "n_questions"})
            | {"Remark": row["no_interval_reason"]}
            for row in self.pairs
            for names in [(row["respondent_name"], row["other_respondent_name"])]
        ]

    def charts(self) -> Iterator[tuple[str, Row]]:
        rows = [
            row
            | {"name": row["respondent_name"], "href": self._who(row).href, "is_clear": None}
            | {"group": self._group(row["group"], row["pool"])}
            for row in self.rows
        ]
        stem = "calibration" if self.kind == "number" else "events"
        stem = stem if self.is_main else plots.named(stem, self.arm)
        if ranked := [
            r | ends(r, "relative_skill") for r in rows if r["relative_skill"] is not None
        ]:
            caption = (
                f"Each {self.catalog.noun}'s {self.error} as a multiple of the usual one, on the "
                f"questions that it shares with the others. {self.scope} Bars are 95% intervals, "
                "which need ten questions in five families. A pool combines its members' answers."
            )
            title = f"Relative {self.error}; lower is better"
            axis = self.columns.axis(title, rows[0], "relative_skill")
            yield (
                "skill",
                plots.intervals(f"{stem}-skill", caption, ranked, axis, groups=self.groups),
            )
        yield from self._rivals(stem)
        if covered := [row | ends(row, "coverage") for row in rows if row["coverage"] is not None]:
            yield "coverage", self._coverage(stem, covered)
            yield from self._histogram(stem)

    def _rivals(self, stem: str) -> Iterator[tuple[str, Row]]:
        tested = [
            row | ends(row, "relative_skill") for row in self.pairs if row["p_holm"] is not None
        ]
        key = (
            f"{self.scope} Bars are 95% intervals. A filled mark is clear: its p-value is under "
            "0.05 after adjusting for all of the study's tests."
        )
        rivals = [
            row | {"name": row["other_respondent_name"], "group": self._group(row["other_group"])}
            for row in tested
            if row["model_id"]
        ]
        pools = [
            row
            | {"name": f"{row['respondent_name']} against {row['other_respondent_name']}"}
            | {"group": "Groups" if row["group"] else "The crowd and its best member"}
            for row in tested
            if not row["model_id"]
        ]
        best, columns = self.best.get("subject_name"), self.catalog.columns("skill_pairs")
        for name, rows, first, second in (
            ("rivals", rivals, best, "the rival"),
            ("pools", pools, "the first", "the second"),
        ):
            if rows:
                title = f"{self.error.capitalize()} of {first} over {second}'s"
                caption = (
                    f"{title}, on the questions that both answered. Below 1, {first} is better."
                )
                axis = columns.axis(title, rows[0], "relative_skill")
                yield (
                    name,
                    plots.intervals(
                        f"{stem}-{name}",
                        f"{caption} {key}",
                        rows,
                        axis,
                        groups=self.groups if name == "rivals" else (),
                    ),
                )

    def _coverage(self, stem: str, rows: list[Row]) -> Row:
        promised = sorted({round(row["stated_coverage"], 2) for row in rows})
        return plots.intervals(
            f"{stem}-coverage",
            f"How often each {self.catalog.noun}'s intervals held the truth. {self.scope} The "
            "dashed line is what the intervals promise, and left of it is overconfident. Bars are "
            "95% intervals.",
            rows,
            self.columns.axis("Intervals that held the truth", rows[0], "coverage"),
            groups=self.groups,
            marks=[mark for share in promised for mark in plots.reference(share)],
        )

    def _histogram(self, stem: str) -> Iterator[tuple[str, Row]]:
        bins = self.catalog.rows(
            """select least(floor(round(10 * pit, 6)), 9) / 10 as low, low + 0.1 as high,
                count(*) as n_forecasts
            from calibration_scores where not is_pooled and arm = ? and pit is not null
            group by all order by low""",
            self.arm,
        )
        caption = sentences(
            "Where the truth fell in each answer, as the chance that it gave to lower values.",
            self.scope,
            "Flat is right. A U means intervals that are too narrow, a hump means intervals that "
            "are too wide, and a slope is a bias.",
        )
        if bins:
            name, data = f"{stem}-histogram", {"points": bins}
            yield "histogram", plots.chart("histogram", name, caption, data, bins, width=NARROW)

    def _group(self, group: str | None, pool: str | None = None) -> str:
        if group:
            return group
        has_groups = any(row["group"] for row in self.rows)
        alone = "In no group" if has_groups else f"One {self.catalog.noun}"
        return f"All {self.catalog.noun}s combined" if pool else alone

    def _who(self, row: Row) -> Cell:
        path = self.catalog.models[row["model_id"]]["path"] if row["model_id"] else None
        flag = "benchmark" if row["is_benchmark"] else None
        return Cell(row["respondent_name"], href=path, flag=flag)

    def _members(self, row: Row) -> str | None:
        return listed([self.catalog.models[key]["name"] for key in row["model_ids"] or ()]) or None
