"""Send a plan within what the user agreed to spend, and say what is left."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, replace

import click
from tqdm import tqdm

from ingest.elicit.budget import ASSUMED_ANSWER_TOKENS, Budget, allowance, estimate
from ingest.elicit.calling.routes import Routes, close_connections
from ingest.elicit.jobs import Job
from ingest.elicit.lanes import Lane
from ingest.elicit.plan import Plan
from ingest.elicit.runner import Runner, queue
from ingest.elicit.status import describe_hosts
from ingest.storage import spool
from ingest.storage.holdings import Holdings
from ingest.storage.opening import open_copy, open_study
from ingest.storage.secrets import Masker
from ingest.storage.usage import Usage
from warehouse.database import DatabaseBusyError
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.redacting import Redactor
from warehouse.terminal import plain, warn


@dataclass(frozen=True)
class Limits:
    concurrency: int
    budget_usd: float | None
    patience: float


def masked_error(study: StudyFolder, heading: str, reasons: list[str]) -> StudyError:
    return StudyError(plain("\n  ".join(Redactor.of(study)([heading, *reasons]))))


def send(
    study: StudyFolder, plan: Plan, routes: Routes, limits: Limits, holdings: Holdings, yes: bool
) -> list[str]:
    """Send the requests, and return the reasons for any slots that stay empty."""
    _size_contexts(plan, routes)
    budget = _budget_for(plan, routes, limits, holdings)
    lanes = queue(plan, routes, holdings, limits.patience)
    if reasons := _obstacles(lanes, routes, budget):
        raise masked_error(study, "Nothing was sent.", [*plan.describe_refusals(), *reasons])
    study.save_rounds()
    masker = Masker.of(study)
    hashes = {each for usage in holdings.usage.values() for each in usage.reply_hashes}
    try:
        with spool.writing(study.spool) as writer:
            runner = Runner(lanes, routes, limits.concurrency, budget, writer, masker, hashes)
            reasons = _run_as_agreed(runner, plan.n_slots, holdings, yes)
    except OSError as error:
        raise StudyError(
            f"{study.spool}: {error.strerror or error}. No more requests were sent, and the "
            "replies that were saved are kept. Mend that, and running again continues."
        ) from None

    click.echo(f"Filled {runner.n_filled:,} of {plan.n_slots:,} slots, for {budget}.")
    asked = {model_id for _, model_id in runner.usage}
    earlier = {key: usage for key, usage in holdings.usage.items() if key[1] in asked}
    for mix in describe_hosts(earlier, runner.usage):
        warn(Redactor.of(study)(mix))
    _load_replies(study)
    if runner.n_filled == plan.n_slots:
        return []
    return _problems(lanes) + reasons or ["Not every slot got a usable answer."]


def _size_contexts(plan: Plan, routes: Routes) -> None:
    """Tell each route the length of its model's longest prompt."""
    longest: dict[str, int] = {}
    for cell in plan.cells:
        n_tokens = routes[cell.route_key].most_prompt_tokens(cell.longest_texts)
        n_tokens += (len(cell.turns) - 1) * ASSUMED_ANSWER_TOKENS
        longest[cell.model.model_id] = max(longest.get(cell.model.model_id, 0), n_tokens)
    for route in routes.values():
        route.longest_prompt_tokens = longest[route.model.model_id]


def _budget_for(plan: Plan, routes: Routes, limits: Limits, holdings: Holdings) -> Budget:
    agreed = sum(estimate(plan.cells, routes, holdings.usage_of).values())
    budget = Budget(limits.budget_usd, allowance(agreed))
    for (arm, model_id, _), route in routes.items():
        if route.is_limit_loose:
            seen = budget.dearest_usd.get(model_id, 0)
            budget.dearest_usd[model_id] = max(seen, holdings.usage[arm, model_id].dearest_usd)
    return budget


def _problems(lanes: list[Lane]) -> list[str]:
    return [problem for lane in lanes for problem in lane.problems.values()]


def _obstacles(lanes: list[Lane], routes: Routes, budget: Budget) -> list[str]:
    """Return the reasons for which not even one request could be sent, or none."""
    firsts = [(lane, lane.jobs[0]) for lane in lanes if lane.jobs]
    if any(budget.allows(routes[job.cell.route_key], lane.order(job, 1)) for lane, job in firsts):
        return []
    reasons = _problems(lanes)
    if firsts:
        reasons.append(f"One request could pass the budget of ${budget.cap_usd:g}.")
    return reasons


def _run_as_agreed(runner: Runner, n_slots: int, holdings: Holdings, yes: bool) -> list[str]:
    """Run, asking again whenever the cost outgrows its estimate. Return why it ended early."""
    budget = runner.budget
    while True:
        _run(runner, n_slots)
        if not runner.is_held_back:
            return ["Interrupted."] if runner.is_interrupted else []
        if budget.cap_usd is not None:
            return [f"One more request could have passed the budget of ${budget.cap_usd:g}."]
        rest_usd = _estimate_rest(runner, holdings)
        state = (
            f"Spending has reached ${budget.least_usd:,.2f}, well over the estimate. The rest "
            f"would cost about ${rest_usd:,.2f} more."
        )
        if yes or not _confirm(f"{state} Go on?"):
            return [state]
        budget.allowed_usd = budget.least_usd + allowance(rest_usd)


def _confirm(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:  # Ctrl-C, or no more input
        return False


def _estimate_rest(runner: Runner, holdings: Holdings) -> float:
    """Price the queued slots, by what this command's own requests have used where it can."""

    def usage_of(model_id: str, arm: str) -> Usage:
        own = runner.usage.get((arm, model_id), Usage())
        return own if own.n_measured or own.n_billed_answers else holdings.usage_of(model_id, arm)

    by_cell: dict[object, list[Job]] = defaultdict(list)
    for job in (job for lane in runner.lanes for job in lane.jobs):
        by_cell[job.cell.key].append(job)
    cells = [
        replace(
            jobs[0].cell,
            slots=tuple(slot for job in jobs for slot in job.slots),
            begun={job.slots[0]: job.replies for job in jobs},
        )
        for jobs in by_cell.values()
    ]
    return sum(estimate(cells, runner.routes, usage_of).values())


def _run(runner: Runner, n_slots: int) -> None:
    """Run once, with a progress bar."""

    def show(n_filled: int) -> None:
        bar.set_postfix_str(str(runner.budget), refresh=False)
        bar.update(n_filled)

    async def work() -> None:
        try:
            await runner.run(show)
        finally:
            await close_connections()

    with tqdm(total=n_slots, initial=runner.n_filled, unit=" answers", disable=None) as bar:
        asyncio.run(work())


def _load_replies(study: StudyFolder) -> None:
    try:
        with open_study(study, wait=False):
            pass
    except DatabaseBusyError:
        with open_copy(study, may_log=True):
            pass
        click.echo(f"The database is in use, so the replies wait in {study.spool} for a command.")
