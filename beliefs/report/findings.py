"""The sentences that open the report: the study's own, and then those that general rules make."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from beliefs.report.catalog import Catalog
from beliefs.report.page import Cell, Row, count, counted, p_value, percent, written
from warehouse.terminal import warn

_MOST, _FEWEST = 5, 3
_FACT = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Finding:
    sentence: str
    firmness: str
    evidence: list[Cell]


def findings(catalog: Catalog) -> list[Finding]:
    rules = Rules(catalog)
    effects = list(rules.effect(is_round=False))
    clear = [finding for finding, is_clear in effects if is_clear]
    found = [
        *rules.own(),
        *clear,
        *rules.skill(),
        *rules.literature(),
        *rules.disagreement(),
        *(finding for finding, _ in rules.effect(is_round=True)),
        *rules.rereading(),
        *(finding for finding, is_clear in effects if not is_clear),
    ]
    return [*found[:_MOST], *itertools.islice(rules.pools(), max(_FEWEST - len(found), 0))]


def _describe(row: Row) -> str:
    """Say what a row of `effects` did, as the end of a sentence."""
    change = row["effect"] - 1 if row["is_ratio"] else row["effect"]
    if abs(change) < 0.0005:
        return f"left the {row['outcome']} of the answers as it was"
    if row["outcome"] == "error":
        return f"made errors {percent(abs(change))} {'larger' if change > 0 else 'smaller'}"
    if row["outcome"] == "coverage":
        way = "raised" if change > 0 else "lowered"
        return f"{way} the share of intervals that held the truth by {100 * abs(change):.1f} points"
    if row["outcome"] == "spread":
        return f"made intervals {percent(abs(change))} {'wider' if change > 0 else 'narrower'}"
    way = "up" if row["effect"] > 0 else "down"
    return f"moved answers {way} by {abs(row['effect']):.1%} of a usual interval's width"


class Rules:
    """Each method yields a finding, if the study has the data for it."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        rows = catalog.rows("from facts left join robustness using (fact_id)")
        self.facts = {row["fact_id"]: row for row in rows}

    def own(self) -> Iterator[Finding]:
        for row in self.catalog.rows("from seeds.findings order by rowid"):
            cited = [name.strip() for name in _FACT.findall(row["sentence"])]
            if unknown := [name for name in cited if name not in self.facts]:
                warn(
                    f"findings.csv cites {unknown[0]!r}, which is not in exports/facts.csv. That "
                    "sentence is left out of the report."
                )
                continue
            sentence = _FACT.sub(lambda match: self._fact(match[1].strip()), row["sentence"])
            evidence = self.catalog.evidence(row["evidence"] or "facts", "findings.csv")
            yield Finding(sentence, self._firmness(*cited), evidence)

    def literature(self) -> Iterator[Finding]:
        if "in_range_share" in self.facts:
            n = len(self.catalog.rows("from review_ranges"))
            yield Finding(
                f"Of the models' average best guesses, {self._fact('in_range_share')} lie inside "
                "the range that the literature gives, on the "
                f"{counted(n, 'quantity', 'quantities')} with such a range.",
                self._firmness("in_range_share").replace("Holds", "The majority holds"),
                [Cell("The quantities", href="quantities.html")],
            )

    def disagreement(self) -> Iterator[Finding]:
        named = self.facts.get("most_disputed", {}).get("text_value")
        for row in self.catalog.rows(
            "from set_disagreements where n_models > 1 and spread_to_width > 1e-9 "
            "order by quantity_name = ? desc, is_headline desc, spread_to_width desc, quantity_id "
            "limit 1",
            named,
        ):
            quantity = self.catalog.quantities[row["quantity_id"]]
            low, high = (
                f"{written(row[f'{end}_center'], quantity['write'])} ({row[f'{end}_model_name']})"
                for end in ("lowest", "highest")
            )
            notes = [
                f" {self.catalog.models[model_id]['name']}: {self.catalog.change_note(change)}"
                for (arm, model_id, key), change in self.catalog.changes.items()
                if (arm, key) == (self.catalog.study["lead_arm"], quantity["id"])
                and abs(change["shift"] or 0) > 0.05
            ]
            yield Finding(
                "Next to their own uncertainty, the models disagree most on "
                f"{quantity['name']}: their average best guesses run from {low} to {high}.",
                self._firmness("most_disputed") + "".join(notes),
                [quantity["link"]],
            )

    def skill(self) -> Iterator[Finding]:
        rows = self.catalog.rows(
            "from skill where is_last_round and is_in_field "
            "qualify rank() over (order by field_id) = 1 "
            "order by relative_skill_low is null, relative_skill, model_id"
        )
        for best in rows[:1]:
            held = "intervals"
            if best["coverage"] is not None:
                held = (
                    f"{percent(best['stated_coverage'])} intervals held the truth "
                    f"{percent(best['coverage'])} of the time"
                )
            questions, name = counted(best["n_questions"], "question"), best["respondent_name"]
            [beaten] = self.catalog.rows(
                "select count(*) as n from skill_pairs where arm = ? and model_id = ? and "
                "other_model_id is not null and other_field_id = field_id "
                "and relative_skill_high < 1",
                best["arm"],
                best["model_id"],
            )
            sentence = f"On {questions} with a known answer, {name}'s {held}."
            is_alone = beaten["n"] > 0 and rows[1]["relative_skill"] != best["relative_skill"]
            if is_alone:
                sentence = (
                    f"{name} forecast best, with {written(best['relative_skill'])} times the usual "
                    f"error on {questions} with a known answer."
                ) + f" Its {held}." * (best["coverage"] is not None)
            firmness = (
                f"This may be chance. {best['no_interval_reason']}"
                if best["no_interval_reason"]
                else (
                    f"95% interval {written(best['relative_skill_low'])} to "
                    f"{written(best['relative_skill_high'])}; clearly ahead of {beaten['n']} of "
                    f"{counted(len(rows) - 1, 'other')}."
                )
            )
            if is_alone or best["coverage"] is not None:
                yield Finding(sentence, firmness, [Cell("Skill", href="calibration.html")])

    def effect(self, is_round: bool) -> Iterator[tuple[Finding, bool]]:
        """Yield the clearest effect over all models, and whether chance fails to explain it."""
        rows = self.catalog.rows(
            "from effects where model_id is null and effect is not null "
            "and (factor = 'round') = ? "
            "order by p_holm, n_quantities desc, factor, level_order, is_accuracy, outcome",
            is_round,
        )
        title = "Rounds" if is_round else "Effects"
        page = Cell(title, href=f"{title.lower()}.html")
        for row in rows[:1]:
            verb = "Going" if is_round else f"Changing the {row['factor']}"
            cause = f"{verb} from {'round ' * is_round}{row['reference_level']} to {row['level']}"
            sentence = f"{cause} {_describe(row)}."
            if row["p_holm"] is None:
                firmness = f"This may be chance. {row['remark']}"
                yield Finding(sentence, firmness, [page]), False
                continue
            offset = 1 if row["is_ratio"] else 0
            low, high = (
                written(row[f"effect_{e}"] - offset, "{:+.1%}".format) for e in ("low", "high")
            )
            firmness = f"95% interval {low} to {high}; adjusted p-value {p_value(row['p_holm'])}."
            if row["p_holm"] >= 0.05:
                subject = "later round" if is_round else "way of asking"
                sentence = f"No {subject} clearly moved the answers in one direction. {cause} "
                sentence += f"{_describe(row)}, which may be chance."
                moves = [each["movement_p_holm"] for each in rows]
                if any(p is not None and p < 0.05 for p in moves):
                    firmness += " Single answers did move, some up and some down."
            if row["remark"]:
                firmness += f" {row['remark']}"
            yield Finding(sentence, firmness, [page]), row["p_holm"] < 0.05

    def rereading(self) -> Iterator[Finding]:
        catalog = self.catalog
        for row in catalog.rows(
            "from reading_changes where arm = getvariable('lead_arm') and abs(shift) > 1e-9 "
            "order by abs(shift) desc, model_id, quantity_id limit 1"
        ):
            write = catalog.quantities[row["quantity_id"]]["write"]
            before, after = (written(row[f"{r}_center"], write) for r in ("published", "corrected"))
            n, total = (self.facts[key]["value"] for key in ("n_misrecorded_runs", "n_runs"))
            yield Finding(
                f"{count(n)} of {count(total)} answers were recorded with other numbers than their "
                f"replies give. Reading them again moves {catalog.cell_name(row)} furthest: "
                f"from {before} to {after}.",
                "This is an exact count.",
                catalog.evidence("rereading" + ";claims" * ("claims" in catalog.sections), ""),
            )

    def pools(self) -> Iterator[Finding]:
        for row in self.catalog.rows(
            f"""select *, quantity_id in (
                select quantity_id from runs where not list_has_all(levels, [0.05, 0.95]) union
                select quantity_id from data_issues where issue = 'end_set_by_bound'
            ) as is_assumed
            from panel_beliefs join panel_quantities using (quantity_id)
            order by quantity_order limit {_FEWEST}"""
        ):
            quantity = self.catalog.quantities[row["quantity_id"]]
            low, median, high = (
                written(row[f"pooled_{level}"], quantity["write"])
                for level in ("p05", "p50", "p95")
            )
            yield Finding(
                f"All answers together put {quantity['name']} at {median}"
                + f" ({row['unit']})" * bool(row["unit"])
                + f", with a 90% chance that it lies between {low} and {high}.",
                f"From {counted(row['n_models'], self.catalog.noun)}."
                + " The ends rest on assumed tails." * row["is_assumed"],
                [quantity["link"]],
            )

    def _fact(self, key: str) -> str:
        fact = self.facts[key]
        quantities = self.catalog.quantities
        write = f"{{:{fact['number_format']}}}".format
        if fact["fact_kind"] in ("center", "lowest_center", "highest_center"):
            write = next(
                (q["write"] for k, q in quantities.items() if key.endswith(f":{k}")), write
            )
        text = fact["text_value"] or written(fact["value"], write)
        other = fact["other_text_value"] or written(fact["other_value"], write)
        return text if other in (text, "—") else f"{text} ({self.catalog.other_name}: {other})"

    def _firmness(self, *keys: str) -> str:
        """Speak for the least robust of the facts."""
        tested = [self.facts[k] for k in keys if self.facts.get(k, {}).get("n_specifications")]
        if not tested:
            return "Not tested against other analyses."
        fact = min(tested, key=lambda each: each["holding_share"])
        n = fact["n_specifications"]
        return f"Holds in {round(fact['holding_share'] * n)} of {n} analyses."
