"""`beliefs status`: the grid, the spend, and what to run next."""

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ingest.holdings import Holdings, Usage, describe_orphans, read_holdings
from warehouse.options import MAIN_ARM
from warehouse.registries import Arm, Model
from warehouse.study import Study
from warehouse.terminal import table, warn


def describe(study: Study) -> Iterator[str]:
    """Yield the report. A failed slot was tried and has no usable answer; a missing one was not."""
    holdings = read_holdings(study)
    for orphans in describe_orphans(study, holdings):
        warn(orphans)
    unregistered = sorted({arm for arm, _ in holdings.cells} - study.arms.keys())
    rows, arms_to_ask, total = [], [], Counter[str]()
    registered = (arm for arm in study.arms.values() if not arm.is_excluded)
    for arm in [*registered, *(Arm(arm=name) for name in unregistered)]:
        counts = {model: _count(study, holdings, arm, model) for model in study.models_in(arm)}
        # A side arm that was imported is as its authors left it, and is not ours to fill.
        is_open = arm.arm == MAIN_ARM or not sum(count["imported"] for count in counts.values())
        for model, count in counts.items():
            if not is_open and not count["tried"]:
                continue
            is_due = is_open and bool(model.litellm_model)  # people answer what they choose to
            grid = [count["filled"], count["missing"] * is_due, count["failed"]]
            rows.append(
                [arm.arm, model.model_id, *grid, _spend(holdings.usage[arm.arm, model.model_id])]
            )
            total.update(dict(zip(("filled", "missing", "failed"), grid, strict=True)))
            if is_due and count["askable"] and arm.arm in study.arms:
                arms_to_ask.append(arm.arm)

    yield study.settings.title + (" (synthetic data)" if study.settings.is_synthetic else "")
    yield table(["Arm", "Model", "Filled", "Missing", "Failed", "Spend"], rows)
    spent = sum(usage.known_cost_usd for usage in holdings.usage.values())
    n_unpriced = sum(usage.n_unpriced for usage in holdings.usage.values())
    yield (
        f"\n{total['filled']:,} filled, {total['missing']:,} missing, {total['failed']:,} failed. "
        f"Known spend: ${spent:,.4f}."
        + f" {n_unpriced:,} requests are unpriced."
        * bool(n_unpriced)
    )
    command = ["beliefs", "elicit" if arms_to_ask else "build"]
    if arms_to_ask and arms_to_ask[0] != MAIN_ARM:
        command += ["--arm", arms_to_ask[0]]
    if study.folder != Path():
        command += ["--study", str(study.folder)]
    yield f"Next: {shlex.join(command)}"


def _spend(usage: Usage) -> str:
    parts = [f"${usage.known_cost_usd:,.4f}"] * bool(usage.n_priced)
    return " + ".join(parts + [f"{usage.n_unpriced:,} unpriced"] * bool(usage.n_unpriced)) or "-"


def _count(study: Study, holdings: Holdings, arm: Arm, model: Model) -> Counter[str]:
    count: Counter[str] = Counter()
    for quantity in study.quantities_in(arm):
        cell = holdings.cell(arm.arm, model.model_id, quantity.quantity_id)
        lacking = set(cell.lacking(model.runs or study.settings.runs))
        count.update(
            filled=len(cell.usable),
            missing=len(lacking - cell.tried),
            failed=len(cell.tried - cell.usable),
            askable=len(lacking - cell.imported),
            imported=len(cell.imported),
            tried=len(cell.tried),
        )
    return count
