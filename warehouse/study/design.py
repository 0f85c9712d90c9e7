"""Cross a study's factors and rounds into arms."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.registries import Arm, FactorLevel

MOST_ARMS = 1000
FIRST_ROUND = "first"  # the name for answers that came before any round was opened
_RESERVED = ("arm", "round", "model_id", "quantity_id", "run_index", "quantile", "value", "group")
Factors = Mapping[str, Sequence[FactorLevel]]


class PlannedArm(Arm):
    """An arm as it is asked: a row of arms.csv or a combination of levels, in one round."""

    levels: dict[str, str | None] = Field(default={})  # by factor; none for a written arm
    base_arm: str = MAIN_ARM  # its name in the first round
    round: str | None = None
    is_generated: bool = False
    template_hash: str | None = None  # of its own prompt file


def group_levels(levels: Sequence[FactorLevel], path: Path) -> Factors:
    factors: dict[str, list[FactorLevel]] = {}
    setters: dict[str, str] = {}
    for level in levels:
        if level.factor in _RESERVED:
            raise StudyError(f"{path}: a factor cannot be called {level.factor}. Rename it.")
        factors.setdefault(level.factor, []).append(level)
        for setting in level.changes.keys() - {"clarification"}:
            if (other := setters.setdefault(setting, level.factor)) != level.factor:
                raise StudyError(
                    f"{path}: the factors {other} and {level.factor} both set {setting}, so one "
                    "would undo the other. Make them levels of one factor."
                )
    return dict(sorted(factors.items()))


def arm_name(factors: Factors, levels: Mapping[str, str]) -> str:
    """Name a combination for its levels other than references, so that none added renames it."""
    others = [
        f"{name}={levels[name]}" for name in factors if levels[name] != factors[name][0].level
    ]
    return ",".join(others) or MAIN_ARM


def in_round(arm: str, name: str | None, rounds: Sequence[str]) -> str:
    """Name an arm in a round. `int_arms_listed` reads these names back.

    >>> [in_round(arm, "may", ["april", "may"]) for arm in ("main", "tone=dry")]
    ['round=may', 'tone=dry,round=may']
    """
    if name is None or name in rounds[:1]:
        return arm
    return f"round={name}" if arm == MAIN_ARM else f"{arm},round={name}"


def plan_arms(
    rows: Sequence[Arm],
    factors: Factors,
    rounds: Sequence[str],
    hash_template: Callable[[str], str],
) -> dict[str, PlannedArm]:
    written = {row.arm: row for row in rows}
    n_arms = (math.prod(map(len, factors.values())) + len(written)) * max(len(rounds), 1)
    if n_arms > MOST_ARMS and (factors or rounds):
        raise StudyError(
            f"The factors, arms and rounds make {n_arms:,} arms, and the limit is {MOST_ARMS:,}. "
            "Drop a factor or some levels, or split the study."
        )
    arms = {}
    names: Sequence[str | None] = rounds or [None]
    for name, fields in itertools.product(names, list(_bases(written, factors))):
        arm = PlannedArm(
            **fields
            | {
                "arm": in_round(fields["arm"], name, rounds),
                "former_ids": [in_round(old, name, rounds) for old in fields.get("former_ids", ())],
                "base_arm": fields["arm"],
                "round": name,
                "template_hash": hash_template(fields["prompt"]) if fields.get("prompt") else None,
            }
        )
        arms[arm.arm] = arm
    return arms


def _bases(written: Mapping[str, Arm], factors: Factors) -> Iterator[dict[str, Any]]:
    """A row of arms.csv that names a combination can exclude, rename or narrow it."""
    given = {name: row.model_dump(exclude_defaults=True) for name, row in written.items()}
    main = given.pop(MAIN_ARM, {})
    shared = {key: value for key, value in main.items() if key not in ("former_ids", "baseline")}
    for chosen in itertools.product(*factors.values()):
        levels = {level.factor: level.level for level in chosen}
        name = arm_name(factors, levels)
        row = main if name == MAIN_ARM else shared | given.pop(name, {})
        generated = {"arm": name, "levels": levels, "is_generated": name != MAIN_ARM}
        yield _combined([row, *(level.changes for level in chosen)]) | generated
    references = [levels[0].changes for levels in factors.values()]
    for row in given.values():
        yield _combined([*references, row])


def _combined(layers: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Later layers replace earlier ones, except that clarifications add up."""
    combined = {key: value for layer in layers for key, value in layer.items()}
    said = [layer["clarification"] for layer in layers if layer.get("clarification")]
    return combined | {"clarification": "\n".join(said) or None}
