"""Give each arm the one name by which readers know it, in tables and on pages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

Row = Mapping[str, Any]
ANSWERED_LEVELS = """
    from arm_factors where arm in (select arm from runs union select arm from event_runs)
"""


class ArmNames:
    """Made from the rows of ANSWERED_LEVELS."""

    def __init__(self, rows: Iterable[Row]) -> None:
        rows = sorted(rows, key=lambda row: (row["level_order"], row["factor"], row["arm"]))
        self.levels = {(row["factor"], row["level"]): row for row in rows}
        self.by_arm: dict[str, dict[str, Row]] = defaultdict(dict)
        for row in rows:
            self.by_arm[row["arm"]][row["factor"]] = row
        self.rounds = [level for factor, level in self.levels if factor == "round"]
        self.factors = sorted({factor for factor, _ in self.levels} - {"arm", "round"})
        self.bases = {row["base_arm"] for row in rows} or {"main"}
        self.are_several = len(self.by_arm) > 1

    def round(self, arm: str) -> str | None:
        return self.by_arm.get(arm, {}).get("round", {}).get("level")

    def base(self, arm: str) -> str:
        """Return an arm's id without its round."""
        return next((row["base_arm"] for row in self.by_arm.get(arm, {}).values()), arm)

    def name(self, arm: str) -> str:
        """Name an arm by what tells it from the others, as in "persona bold, round 2027-01"."""
        own, base = self.by_arm.get(arm, {}), self.base(arm)
        parts = [f"{factor} {own[factor]['level']}" for factor in self.factors if factor in own]
        if not parts or (base != "main" and "arm" in own):
            parts = ["main arm" if base == "main" else f"arm {base}"]
        if not self.round(arm):
            return ", ".join(parts)
        return ", ".join([*(parts if len(self.bases) > 1 else []), f"round {self.round(arm)}"])

    def place(self, arm: str) -> tuple[bool, str, int]:
        """Sort the main arm first, and each arm's rounds as they were asked."""
        round_order = self.by_arm.get(arm, {}).get("round", {}).get("level_order", 0)
        return self.base(arm) != "main", self.base(arm), round_order
