"""The page Skill: who forecasts best, ahead of whom, and whether stated chances are honest."""

import itertools
from collections.abc import Iterator

from beliefs.report import plots
from beliefs.report.catalog import Catalog
from beliefs.report.columns import ends
from beliefs.report.figures import NARROW
from beliefs.report.page import Cell, Page, Row, counted, sentences
from beliefs.report.skill_words import pair_anchor, respondent_anchor

_MOST_ARMS = 12
_ERRORS = {"number": "error", "event": "Brier score"}
_SKILL = """
    from skill left join (
        select model_id, 'number' as kind, n_questions as n_weighed, global_weight
        from expert_weights where is_headline
    ) using (model_id, kind)
    where is_last_round order by kind desc, field_id, round(relative_skill, 9), respondent_name
"""
# The best against each rival, each pool of the field against the best, and group against group.
_PAIRS = """
    from skill_pairs where arm = $1 and kind = $2 and case
        when pool is null then model_id = $3 and other_pool is null
        when "group" is null then other_model_id = $3
        else other_pool is not null and other_group is not null and not is_reversed
    end order by pool is not null, "group" is not null, round(relative_skill, 9),
        respondent_name, other_respondent_name
"""


def skill(catalog: Catalog) -> Iterator[Page]:
    contests = []
    charts: dict[str, Row] = {}
    for kind, group in itertools.groupby(catalog.rows(_SKILL), lambda row: row["kind"]):
        contest = _Contest(catalog, list(group))
        contests.append(contest)
        charts |= {f"{name}-{kind}": chart for name, chart in contest.charts()}
    reliability, curves = _reliability(catalog, contests)
    main = ("skill-number", "skill-event", "rivals-number", "rivals-event", "coverage-number")
    figures = [*main, "histogram-number", "reliability-0"]
    if contests:
        values = {"contests": contests, "reliability": reliability}
        yield Page("calibration.html", "skill", "Skill", values, charts | curves, figures)


class _Contest:
    """The scores on one kind of question, in the main arm's last round that has any."""

    def __init__(self, catalog: Catalog, rows: list[Row]) -> None:
        self.catalog, self.rows, self.columns = catalog, rows, catalog.columns("skill")
        self.kind, self.arm = rows[0]["kind"], rows[0]["arm"]
        self.error = _ERRORS[self.kind]
        self.groups = sorted({self._group(row["group"]) for row in rows if row["model_id"]})
        best = "from key_findings where finding_kind = 'best' and kind = ?"
        self.best = next(iter(catalog.rows(best, self.kind)), {})
        self.pairs = catalog.rows(_PAIRS, self.arm, self.kind, self.best.get("model_id"))
        self.has_repeats = (
            len({(row["runs_per_question"] or 0) > 1 for row in rows if row["model_id"]}) > 1
        )
        most = counted(
            max(row["n_questions"] for row in rows), "event" if self.kind == "event" else "question"
        )
        is_even = len({row["n_questions"] for row in rows}) == 1
        members = catalog.some(sum(row["model_id"] is not None for row in rows))
        self.scope = (
            f"Over {members} and {'' if is_even else 'up to '}{most} with a known "
            f"answer{catalog.arms.scope(self.arm)}."
        )

    def table(self) -> list[Row]:
        return [
            {"Respondent": Cell(row["respondent_name"], href=self._path(row["model_id"]))}
            | {"_id": row["model_id"] and respondent_anchor(self.kind, row["model_id"])}
            | {"Group": row["group"]}
            | self.columns.estimate(f"Relative {self.error}", row, "relative_skill")
            | self.columns.estimate("Coverage", row, "coverage")
            | self.columns.cells(row, {"Promised": "stated_coverage", "Questions": "n_questions"})
            | self.catalog.columns("expert_weights").cells(
                row, {"Cooke's weight": "global_weight", "Questions behind it": "n_weighed"}
            )
            | {"Remark": row["remark"]}
            for row in self.rows
        ]

    def pair_table(self) -> list[Row]:
        columns = self.catalog.columns("skill_pairs")
        return [
            {"Pair": f"{names[0]} against {names[1]}", "_id": pair_anchor(self.kind, *names)}
            | columns.estimate("First over second", row, "relative_skill", "p_holm")
            | columns.cells(row, {"Shared questions": "n_questions"})
            | {"Remark": row["no_interval_reason"]}
            for row in self.pairs
            for names in [(row["respondent_name"], row["other_respondent_name"])]
        ]

    def charts(self) -> Iterator[tuple[str, Row]]:
        rows = [
            row
            | {"name": row["respondent_name"], "href": self._path(row["model_id"])}
            | {"group": self._group(row["group"], row["pool"])}
            for row in self.rows
        ]
        stem = "calibration" if self.kind == "number" else "events"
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
            yield "coverage", self._coverage(covered)
            yield from self._histogram()

    def _rivals(self, stem: str) -> Iterator[tuple[str, Row]]:
        tested = [
            row | ends(row, "relative_skill") for row in self.pairs if row["p_holm"] is not None
        ]
        key = (
            f"{self.scope} Bars are 95% intervals. A filled mark is clear: its p-value is under "
            "0.05 after adjusting for the number of such pairs."
        )
        rivals = [
            row | {"name": row["other_respondent_name"], "group": self._group(row["other_group"])}
            for row in tested
            if row["pool"] is None
        ]
        pools = [
            row
            | {"name": f"{row['respondent_name']} against {row['other_respondent_name']}"}
            | {"group": "Groups" if row["group"] else "The crowd and its best member"}
            for row in tested
            if row["pool"]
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

    def _coverage(self, rows: list[Row]) -> Row:
        promised = sorted({round(row["stated_coverage"], 2) for row in rows})
        return plots.intervals(
            "calibration-coverage",
            f"How often each {self.catalog.noun}'s intervals held the truth. {self.scope} The "
            "dashed line is what the intervals promise, and left of it is overconfident. Bars are "
            "95% intervals.",
            rows,
            self.columns.axis("Intervals that held the truth", rows[0], "coverage"),
            groups=self.groups,
            marks=[mark for share in promised for mark in plots.reference(share)],
        )

    def _histogram(self) -> Iterator[tuple[str, Row]]:
        bins = self.catalog.rows(
            """select least(floor(round(10 * pit, 6)), 9) / 10 as low, low + 0.1 as high,
                count(*) as n_forecasts
            from calibration_scores where is_pooled and arm = ? and pit is not null
            group by all order by low""",
            self.arm,
        )
        caption = sentences(
            "Where the truth fell in each forecast, as the chance that it gave to lower values.",
            self.scope,
            "Flat is right. A U means intervals that are too narrow, a hump means intervals that "
            "are too wide, and a slope is a bias.",
        )
        if bins:
            name, data = "calibration-histogram", {"points": bins}
            yield "histogram", plots.chart("histogram", name, caption, data, bins, width=NARROW)

    def _group(self, group: str | None, pool: str | None = None) -> str:
        if group:
            return group
        has_groups = any(row["group"] for row in self.rows)
        alone = "In no group" if has_groups else f"One {self.catalog.noun}"
        return f"All {self.catalog.noun}s combined" if pool else alone

    def _path(self, model_id: str | None) -> str | None:
        return self.catalog.models[model_id]["path"] if model_id else None


def _reliability(catalog: Catalog, contests: list[_Contest]) -> tuple[list[Row], dict[str, Row]]:
    """Return the scores and the curves of each arm in the round of the events' contest."""
    arm = next((contest.arm for contest in contests if contest.kind == "event"), None)
    scores = catalog.grouped("from event_calibration order by brier, model_name", "arm")
    points = catalog.grouped(
        "select *, model_name as name from event_reliability join panel_models using (model_id) "
        "order by model_order, probability",
        "arm",
    )
    columns, parts, charts = catalog.columns("event_calibration"), [], {}
    titles = {"Brier score": "brier", "Events": "n_questions"}
    titles |= {
        name.capitalize(): name for name in ("miscalibration", "discrimination", "uncertainty")
    }
    titles |= {"Log score": "log_score", "Mean stated chance": "mean_probability"}
    titles |= {"Happened": "observed_share"}
    same_round = [
        key for key in scores if arm and catalog.arms.round(key) == catalog.arms.round(arm)
    ]
    for n, key in enumerate(sorted(same_round, key=lambda key: (key != arm, key))[:_MOST_ARMS]):
        table = [
            {catalog.noun.capitalize(): catalog.models[row["model_id"]]["link"]}
            | columns.cells(row, titles)
            for row in scores[key]
        ]
        parts.append({"arm": key, "chart": f"reliability-{n}", "table": table})
        if key in points:
            n_models = len({point["model_id"] for point in points[key]})
            caption = (
                f"Reliability curves of {catalog.some(n_models)}, each with 20 scored events or "
                f"more{catalog.arms.scope(key)}. The line is the share of events that happened, "
                "fitted so that it never falls as the stated chance rises. On the dashed diagonal, "
                "chances mean what they say. A dot is one stated chance, sized by how often it "
                "was given."
            )
            name = plots.named("events-reliability", key if n else None)
            charts[f"reliability-{n}"] = plots.reliability(name, caption, points[key])
    return parts, charts
