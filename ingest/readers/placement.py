"""Decide which arm an imported answer is in, from its arm, its factors' levels and its round."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from warehouse.options import MAIN_ARM
from warehouse.study.design import arm_name, in_round
from warehouse.study.folder import StudyFolder


@dataclass(frozen=True)
class Placement:
    """`arm` and `round` are from the command line, and take the place of what a file says."""

    study: StudyFolder
    arm: str | None
    round: str | None

    def place(self, arm: str, cells: Mapping[str, str]) -> str:
        """Return the arm's full name, or raise ValueError. `cells` are by factor, and `round`."""
        arm, factors = self.arm or arm, self.study.factors
        levels = {
            name: _match(name, cells.get(name), [level.level for level in listed], "factors.csv")
            for name, listed in factors.items()
        }
        if (crossed := arm_name(factors, levels)) not in (MAIN_ARM, arm):
            if arm != MAIN_ARM:
                raise ValueError(f"the arm is {arm}, but the factors say {crossed}. Give only one")
            arm = crossed
        rounds, given = self.study.rounds, self.round or cells.get("round")
        if not rounds or re.search("(^|,)round=", arm):
            return arm
        if rounds[1:] and not given:
            raise ValueError(
                f"the study has rounds ({', '.join(rounds)}), so say which one this belongs to, "
                "with --round NAME or in a column round"
            )
        return in_round(arm, _match("round", given, rounds, "rounds.csv"), rounds)


def _match(name: str, text: str | None, known: list[str], file: str) -> str:
    """An empty cell is the reference. Case makes no difference, nor 1.0 in place of 1."""
    for same in (
        str.casefold,
        lambda each: re.sub(r"^(\d+)[.,]0*$", r"\1", each.replace(",", ".")),
    ):
        for level in known:
            if not text or same(level) == same(text):
                return level
    raise ValueError(
        f"{name} is {str(text)[:40]!r}, which {file} lacks. It has: {', '.join(known)}"
    )


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Order new rounds by their numbers where they differ only in those, and else as first seen.

    >>> in_natural_order(["w10", "w2"]), in_natural_order(["may", "june"])
    (['w2', 'w10'], ['may', 'june'])
    """
    distinct = list({name.casefold(): name for name in names if name}.values())
    if len({re.sub(r"\d+", "", name) for name in distinct}) > 1:
        return distinct
    return sorted(distinct, key=lambda name: [int(part) for part in re.findall(r"\d+", name)])
