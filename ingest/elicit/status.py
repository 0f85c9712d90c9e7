"""`beliefs status`: the grid, the spend, and what to run next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from ingest.elicit.calling.options import ONE_HOST
from ingest.elicit.orphans import describe_orphans
from ingest.elicit.selection import can_forecast, current_arms, is_ours_to_fill
from ingest.elicit.survey import Survey
from ingest.storage.holdings import Holdings, read_holdings
from ingest.storage.opening import open_current
from ingest.storage.store import Connection
from ingest.storage.usage import Usage
from warehouse.building import stamps
from warehouse.options import MAIN_ARM
from warehouse.study.folder import StudyFolder
from warehouse.study.redacting import Redactor
from warehouse.study.registries import Arm, Model
from warehouse.terminal import command_line, some, table, warn


def describe(study: StudyFolder) -> Iterator[str]:
    """Yield the report. A failed slot was tried and has no usable answer; a missing one was not."""
    with open_current(study) as connection:
        holdings, is_built = read_holdings(study, connection), _is_built(study, connection)
    study = study.with_history(holdings.history)
    for orphans in describe_orphans(study, holdings):
        warn(orphans)
    mask = Redactor.of(study)
    for mix in describe_hosts(holdings.usage):
        warn(mask(mix))
    rows, arms_to_ask, total = [], list[str](), Counter[str]()
    survey = Survey(study, holdings)
    current = {arm.arm for arm in current_arms(study).values()}
    for arm in (arm for arm in study.design.all_arms.values() if not arm.is_excluded):
        is_open = arm.arm in current and is_ours_to_fill(holdings, arm)
        for model in study.models_in(arm):
            count = _count(study, holdings, survey, arm, model)
            is_due = is_open and bool(model.litellm_model)  # people answer what they choose to
            if not (count["tried"] or is_due or (is_open and arm.base_arm == MAIN_ARM)):
                continue
            grid = [count["filled"], count["missing"] if is_due else 0, count["failed"]]
            spend = _spend(holdings.usage[arm.arm, model.model_id])
            rows.append([arm.arm, model.model_id, *grid, spend])
            total.update(dict(zip(("filled", "missing", "failed"), grid, strict=True)))
            if is_due and count["askable"] and arm.base_arm not in arms_to_ask:
                arms_to_ask.append(arm.base_arm)

    yield mask(study.settings.title) + (" (synthetic data)" if study.settings.is_synthetic else "")
    if study.rounds:
        earlier = study.rounds[:-1]
        closed = f" Closed: {', '.join(earlier)}." if earlier else ""
        yield f"The round {study.rounds[-1]} is open.{closed}"
    yield table(["Arm", "Model", "Filled", "Missing", "Failed", "Spend"], mask(rows))
    spent = sum(usage.known_cost_usd for usage in holdings.usage.values())
    n_unpriced = sum(usage.n_unpriced for usage in holdings.usage.values())
    yield (
        f"\n{total['filled']:,} filled, {total['missing']:,} missing, {total['failed']:,} failed. "
        f"Known spend: ${spent:,.4f}."
        + (f" {n_unpriced:,} requests are unpriced." if n_unpriced else "")
    )
    if is_built and not arms_to_ask:
        yield "Nothing is left to ask for, and the results are up to date."
        return
    command = ["beliefs", "elicit" if arms_to_ask else "build"]
    if len(arms_to_ask) > 1 and study.factors:
        command += ["--all-arms"]
    elif arms_to_ask and arms_to_ask[0] != MAIN_ARM:
        command += ["--arm", arms_to_ask[0]]
    if study.folder != Path():
        command += ["--study", str(study.folder)]
    yield f"Next: {command_line(command)}"


def describe_hosts(*usages: Mapping[tuple[str, str], Usage]) -> Iterator[str]:
    """Name each model that a router served from several hosts, or by several models."""
    by_model: dict[str, Counter[str]] = defaultdict(Counter)
    for by_arm in usages:
        for (_, model_id), usage in by_arm.items():
            by_model[model_id].update(usage.hosts)
    for model_id, hosts in by_model.items():
        if len(hosts) > 1:
            listed = some([f"{host} ({n:,})" for host, n in hosts.most_common()], 5)
            yield (
                f"The replies of {model_id} came from {', '.join(listed)}, which may answer "
                f"differently. To keep to one host, give a new row the request_options {ONE_HOST}."
            )


def _is_built(study: StudyFolder, connection: Connection) -> bool:
    """Whether the results are current, in whichever reading they were built."""
    built = stamps.built_from(connection).get("study")
    return bool(built and stamps.is_current(study, connection, built.reading, is_quick=False))


def _spend(usage: Usage) -> str:
    parts = [f"${usage.known_cost_usd:,.4f}"] if usage.n_priced else []
    if usage.n_unpriced:
        parts.append(f"{usage.n_unpriced:,} unpriced")
    return " + ".join(parts) or "-"


def _count(
    study: StudyFolder, holdings: Holdings, survey: Survey, arm: Arm, model: Model
) -> Counter[str]:
    count: Counter[str] = Counter()
    for quantity in study.quantities_in(arm):
        cell = holdings.cell(arm.arm, model.model_id, quantity.quantity_id)
        lacking = set(survey.lacking(cell, model) if can_forecast(model, quantity, arm) else ())
        tried = cell.personas or cell.tried  # runs that failed before there were personas are void
        count.update(
            filled=cell.n_usable - len(cell.usable & survey.excluded),
            missing=len(lacking - cell.tried),
            failed=len(tried.difference(cell.usable, survey.excluded)),
            askable=len(lacking - cell.imported),
            tried=len(cell.tried),
        )
    return count
