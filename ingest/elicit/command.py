"""`beliefs elicit`: show the plan, ask before spending, run it, and say what is left."""

import asyncio
import contextlib

import click

from ingest.elicit.budget import allowance, estimate
from ingest.elicit.calling.routes import Route
from ingest.elicit.orphans import describe_orphans, might_buy_again
from ingest.elicit.plan import Plan, make_plan
from ingest.elicit.plan_notes import doubts
from ingest.elicit.preview import check_priced, describe_plan
from ingest.elicit.rehearsal import rehearse
from ingest.elicit.resuming import resume
from ingest.elicit.selection import Selection, enter_round
from ingest.elicit.sending import Limits, masked_error, send
from ingest.storage import spool
from ingest.storage.holdings import read_holdings
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.redacting import Redactor
from warehouse.terminal import plain, warn


def elicit(
    study: StudyFolder, selection: Selection, limits: Limits, dry_run: bool, yes: bool
) -> None:
    """Fill the selected slots. Raises if any is left."""
    with contextlib.nullcontext() if dry_run else spool.alone(study.spool):
        holdings = read_holdings(study)
        study = study.with_history(holdings.history)
        for orphans in describe_orphans(study, holdings):
            warn(orphans)
        study = enter_round(study, holdings, selection.round)
        plan = make_plan(study, holdings, selection)
        if plan.cells:
            _rehearse(study, plan)
            resume(study, plan)
        cells = {cell.route_key: cell for cell in plan.cells}
        routes = {key: Route(cell.model, cell.arm, cell.form) for key, cell in cells.items()}
        for note in plan.notes:
            click.echo(plain(note))
        mask = Redactor.of(study)
        reasons = mask(plan.describe_refusals())
        if not plan.cells and not reasons:
            click.echo("Nothing to ask for.")
            return
        if not plan.cells:
            raise masked_error(study, "Nothing was sent.", reasons)
        if might_buy_again(study, holdings):
            lost = "Some answers have lost their row, as said above, and might be bought again."
            if not dry_run:
                raise masked_error(study, "Nothing was sent.", [lost])
            warn(f"A real run would stop. {lost}")
        for reason in reasons:
            warn(reason)
        click.echo(plain("\n".join(map(mask, describe_plan(plan, routes, holdings, dry_run)))))
        for doubt in doubts(study, holdings, plan):
            warn(mask(doubt))
        if study.new_rounds and study.rounds[1:]:
            click.echo(f"This opens the round {study.rounds[-1]}, and closes {study.rounds[-2]}.")
        if limits.budget_usd is not None:
            check_priced(routes)
        else:
            most = allowance(sum(estimate(plan.cells, routes, holdings.usage_of).values()))
            click.echo(f"If the known spend reaches ${most:,.2f}, sending stops for your consent.")
        if dry_run:
            click.echo("This was a dry run: nothing was sent.")
            if unset := sorted({r.key_variable or "" for r in routes.values() if r.lacks_key}):
                warn(f"A real run would stop until you set {', '.join(unset)}.")
            if reasons:
                raise StudyError("Some of what is planned could not be asked, as said above.")
        elif yes or click.confirm("Send these requests? (--yes skips this question)", abort=True):
            reasons += send(study, plan, routes, limits, holdings, yes)
            if reasons:
                heading = "Some slots are still empty. All replies are kept, and running again "
                raise masked_error(study, f"{heading}continues.", reasons)


def _rehearse(study: StudyFolder, plan: Plan) -> None:
    # Windows's usual event loop connects by a way that a rehearsal cannot seal.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        try:
            runner.run(rehearse(study, plan))
        except StudyError as error:
            raise masked_error(study, error.message, []) from None
