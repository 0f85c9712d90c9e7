"""Say which arm a result is of, and what each level changed in the asking."""

from beliefs.report.words import Row, sentences
from warehouse.exporting.arms import ArmNames


class Arms(ArmNames):
    def __init__(self, rows: list[Row], shows_notes: bool) -> None:
        super().__init__(rows)
        self._shows_notes = shows_notes

    def scope(self, arm: str) -> str:
        """Say which arm and round a result is of, if there is a choice."""
        return f" ({self.name(arm)})" if self.are_several else ""

    def strata(self, factor: str, level: str, reference: str) -> list[dict[str, str]]:
        """Return the other factors' levels wherever both of these two were asked."""
        written = {name for kind, name in self.levels if kind == "arm"}
        references = {name: row["reference_level"] for (name, _), row in self.levels.items()}
        asked = [
            references
            | {name: row["level"] for name, row in own.items()}
            | {"arm": self.base(arm) if self.base(arm) in written else "main"}
            for arm, own in self.by_arm.items()
        ]
        return [
            {name: value for name, value in each.items() if name != factor}
            for each in asked
            if each.get(factor) == level and each | {factor: reference} in asked
        ]

    def said(self, factor: str, level: str, other_level: str) -> str:
        """Return what a level told the model or changed in the request, unlike the other level."""
        own, other = (self.levels.get((factor, name), {}) for name in (level, other_level))
        notes = own.get("notes") if self._shows_notes else None
        settings = [
            f"{key.replace('_', ' ').capitalize()}: “{text}”"
            for key, text in (own.get("settings") or {}).items()
            if text != (other.get("settings") or {}).get(key)
        ]
        return sentences(notes, *settings)

    def about(self, arm: str) -> str:
        """Return what sets an arm apart from the main one."""
        rows = self.by_arm[arm].values()
        return sentences(*(self.said(r["factor"], r["level"], r["reference_level"]) for r in rows))


def level_name(row: Row, prefix: str = "") -> str:
    """Name the comparison in a row of effects, as in "persona skeptic against none"."""
    factor, level, reference = (row[prefix + key] for key in ("factor", "level", "reference_level"))
    return f"{factor} {level} against {reference}"
