"""`beliefs elicit`: show the plan, ask before spending, run it, and say what is left."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import click
from filelock import FileLock, Timeout
from tqdm import tqdm

from ingest import spool
from ingest.elicit import budget as costs
from ingest.elicit.plan import Plan, Selection, make_plan
from ingest.elicit.routes import Route, close_connections
from ingest.elicit.runner import Runner, queue
from ingest.holdings import Holdings, read_holdings
from ingest.opening import open_store
from ingest.secrets import Masker, without_account_ids
from warehouse.database import DatabaseBusyError
from warehouse.errors import StudyError
from warehouse.study import Study
from warehouse.terminal import plain, table


@dataclass(frozen=True)
class Limits:
    concurrency: int
    budget_usd: float | None
    patience: float


def elicit(study: Study, selection: Selection, limits: Limits, dry_run: bool, yes: bool) -> None:
    """Fill the selected slots. Raises if any is left."""
    with contextlib.nullcontext() if dry_run else _alone(study):
        holdings = read_holdings(study)
        plan = make_plan(study, holdings, selection)
        for note in plan.notes:
            click.echo(note)
        if not plan.cells:
            click.echo("Nothing to ask for. Next: beliefs build")
            return
        models = {cell.model.model_id: cell.model for cell in plan.cells}
        routes = {key: Route(model, plan.cells[0].arm) for key, model in models.items()}
        if dry_run:
            for prompt, key in {cell.prompt: cell.quantity_id for cell in plan.cells}.items():
                click.echo(plain(f"--- Prompt for {key} ---\n{prompt}\n"))
        click.echo("\n".join(_describe(plan, routes, holdings)))
        if limits.budget_usd is not None:
            _check_priced(routes)
        if dry_run:
            click.echo("This was a dry run: nothing was sent.")
        elif yes or click.confirm("Send these requests? (--yes skips this question)", abort=True):
            _run(study, plan, routes, limits)


@contextlib.contextmanager
def _alone(study: Study) -> Iterator[None]:
    """Plan only after any other run has ended, so that no slot is bought twice."""
    lock = FileLock(study.spool / "elicit.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        click.echo("Another `beliefs elicit` is running on this study. Waiting for it to end...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _describe(plan: Plan, routes: Mapping[str, Route], holdings: Holdings) -> Iterator[str]:
    cells, rows, total = defaultdict(list), [], 0.0
    for cell in plan.cells:
        cells[cell.model.model_id].append(cell)
    arm = plan.cells[0].arm
    for model_id, route in routes.items():
        usage = holdings.usage[arm.arm, model_id]
        usage = usage if usage.n_measured else holdings.usage[arm.baseline, model_id]
        cost = sum(costs.estimate(route, cell, usage) or 0 for cell in cells[model_id])
        total += cost
        rows.append(
            [
                model_id,
                sum(len(cell.slots) for cell in cells[model_id]),
                sum(costs.n_requests(route, cell) for cell in cells[model_id]),
                f"${cost:,.4f}" if route.prices else "unknown",
                "observed" if usage.n_measured else f"{costs.ASSUMED_ANSWER_TOKENS} assumed",
                route.model.api_base or route.provider,
                f"{route.key_variable or '-'}{' (not set)' * route.lacks_key}",
            ]
        )
    yield table(["Model", "Missing", "Requests", "Estimate", "Tokens", "Sent to", "Key"], rows)
    unpriced = _unpriced(routes)
    price = "an unknown cost" if len(unpriced) == len(routes) else f"about ${total:,.4f}"
    yield f"\n{plan.n_slots:,} answers are missing in the arm {arm.arm}, at {price}."
    if unpriced:
        yield f"The estimate cannot price {', '.join(unpriced)}. {_ADD_PRICES}"
    if arm.has_tools:
        yield "The estimate cannot price the use of tools."


_ADD_PRICES = "Fill in input_usd_per_mtok and output_usd_per_mtok in models.csv (0 if free)."


def _unpriced(routes: Mapping[str, Route]) -> list[str]:
    return [model_id for model_id, route in routes.items() if route.prices is None]


def _check_priced(routes: Mapping[str, Route]) -> None:
    if unpriced := _unpriced(routes):
        raise StudyError(f"--budget needs a price for {', '.join(unpriced)}. {_ADD_PRICES}")
    if any(route.has_tools for route in routes.values()):
        raise StudyError(
            "--budget cannot cap an arm with tools, whose fees and tokens have no worst case. "
            "Limit it with --runs, --model or --quantity instead."
        )


def _run(study: Study, plan: Plan, routes: Mapping[str, Route], limits: Limits) -> None:
    budget, lanes = costs.Budget(limits.budget_usd), queue(plan, routes, limits.patience)
    masker = Masker(model.api_key_env for model in study.models.values())

    def show(n_filled: int) -> None:
        bar.set_postfix_str(str(budget), refresh=False)
        bar.update(n_filled)

    async def work() -> None:
        try:
            await runner.run()
        finally:
            await close_connections()

    with (
        spool.writing(study.spool) as writer,
        tqdm(total=plan.n_slots, unit=" answers", disable=None) as bar,
    ):
        runner = Runner(lanes, routes, limits.concurrency, budget, writer, masker, show)
        asyncio.run(work())

    click.echo(f"Filled {runner.n_filled:,} of {plan.n_slots:,} slots, for {budget}.")
    try:
        with open_store(study.database, wait=False):
            pass
    except DatabaseBusyError:
        click.echo(f"The database is in use, so the replies wait in {study.spool} for a command.")
    if runner.n_filled == plan.n_slots:
        click.echo("Next: beliefs build")
        return
    reasons = [problem for lane in lanes for problem in lane.problems.values()]
    reasons += ["Interrupted."] * runner.is_interrupted
    if budget.is_reached:
        reasons.append(f"One more request could have passed the budget of ${budget.cap_usd:g}.")
    heading = "Some slots are still empty. All replies are kept, and running again continues."
    raise StudyError(
        plain(without_account_ids(masker.mask_error("\n  ".join([heading, *reasons]))))
    )
