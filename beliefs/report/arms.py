"""Name the study's arms and levels, and say what each changed in the asking."""

from collections import defaultdict

from beliefs.report.page import Row, sentences


class Arms:
    """Made from the rows of arm_factors."""

    def __init__(self, rows: list[Row], study: Row) -> None:
        rows = sorted(rows, key=lambda row: (row["level_order"], row["factor"], row["arm"]))
        self._shows_notes = study["is_paper"]  # another study's notes may be private
        self._levels = {(row["factor"], row["level"]): row for row in rows}
        self._by_arm: dict[str, dict[str, Row]] = defaultdict(dict)
        for row in rows:
            self._by_arm[row["arm"]][row["factor"]] = row
        self.rounds = [level for factor, level in self._levels if factor == "round"]
        self.factors = {factor for factor, _ in self._levels} - {"arm", "round"}
        self.bases = {row["base_arm"] for row in rows} or {"main"}

    def __len__(self) -> int:
        return max(len(self._by_arm), 1)

    def round(self, arm: str) -> str | None:
        return self._by_arm.get(arm, {}).get("round", {}).get("level")

    def base(self, arm: str) -> str:
        """Return an arm's name without its round."""
        return next((row["base_arm"] for row in self._by_arm.get(arm, {}).values()), arm)

    def name(self, arm: str) -> str:
        """Such as "main arm, round 2027-01". An arm of an experiment is named by its levels."""
        own = self._by_arm.get(arm, {})
        parts = [f"{key} {own[key]['level']}" for key in sorted(own.keys() & self.factors)]
        if not parts or (self.base(arm) != "main" and "arm" in own):
            parts = ["main arm" if self.base(arm) == "main" else f"arm {self.base(arm)}"]
        return ", ".join([*parts, f"round {self.round(arm)}"] if self.round(arm) else parts)

    def scope(self, arm: str) -> str:
        """Say which arm and round a result is of, if there is a choice."""
        return f" ({self.name(arm)})" if len(self) > 1 else ""

    def said(self, factor: str, level: str, other_level: str) -> str:
        """Return what a level told the model or changed in the request, unlike the other level."""
        own, other = (self._levels.get((factor, name), {}) for name in (level, other_level))
        notes = own.get("notes") if self._shows_notes else None
        settings = [
            f"{key.replace('_', ' ').capitalize()}: “{text}”"
            for key, text in (own.get("settings") or {}).items()
            if text != (other.get("settings") or {}).get(key)
        ]
        return sentences(notes, *settings)

    def about(self, arm: str) -> str:
        """Return what sets an arm apart from the main one."""
        rows = self._by_arm[arm].values()
        return sentences(*(self.said(r["factor"], r["level"], r["reference_level"]) for r in rows))


def level_name(row: Row) -> str:
    """Name the comparison in a row of effects, as in "persona skeptic against none"."""
    factor = "" if row["factor"] == "arm" else f"{row['factor']} "
    return f"{factor}{row['level']} against {row['reference_level']}"
