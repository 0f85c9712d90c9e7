"""Send a plan's requests concurrently, putting each reply on disk before it counts."""

import asyncio
import contextlib
import signal
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ingest.elicit.budget import Budget, Hold, batch_size
from ingest.elicit.calling.routes import Order, Routes
from ingest.elicit.calling.wire import Exchange, listen
from ingest.elicit.jobs import Job
from ingest.elicit.lanes import Lane
from ingest.elicit.outcomes import judge
from ingest.elicit.plan import Plan
from ingest.elicit.recording import to_records
from ingest.elicit.survey import place_in_line
from ingest.elicit.token_limits import TokenLimit
from ingest.storage.holdings import Holdings
from ingest.storage.secrets import Masker
from ingest.storage.spool import Writer
from ingest.storage.usage import Usage

GRACE_SECONDS = 5


def queue(plan: Plan, routes: Routes, holdings: Holdings, patience: float) -> list[Lane]:
    """Give each account a lane. Cells take turns, so a run that stops early leaves even ones."""
    lanes: dict[object, Lane] = {}
    for cell in plan.cells:
        route, model_id = routes[cell.route_key], cell.model.model_id
        size = batch_size(route, cell)
        name = route.provider + (f" at {route.address}" if route.address else "")
        lane = lanes.setdefault(route.account, Lane(name, patience))
        if not cell.has_own_limit and model_id not in lane.limits:
            held = [usage for (_, key), usage in holdings.usage.items() if key == model_id]
            earlier = max((usage.default_limit for usage in held), default=0)
            lane.limits[model_id] = TokenLimit.of(cell.model, earlier)
        if route.lacks_key:
            lane.halt(f"the environment variable {route.key_variable} is not set.")
        else:
            batches = (list(cell.slots[n : n + size]) for n in range(0, len(cell.slots), size))
            lane.jobs.extend(Job(cell, slots, cell.begun.get(slots[0], ())) for slots in batches)
    for lane in lanes.values():
        in_line = sorted(lane.jobs, key=lambda job: place_in_line(job.slots[0]))
        # What failed before comes last, since failing again may stop the model.
        lane.jobs = deque(sorted(in_line, key=lambda job: job.n_stored_replies > 0))
    return list(lanes.values())


@contextlib.contextmanager
def _on_signals(react: Callable[[], None]) -> Iterator[None]:
    """Call `react` on Ctrl-C or termination. Windows has no `loop.add_signal_handler`."""
    loop, before = asyncio.get_running_loop(), {}
    if threading.current_thread() is threading.main_thread():  # no other can have handlers
        for number in (signal.SIGINT, signal.SIGTERM):
            before[number] = signal.signal(number, lambda *_: loop.call_soon_threadsafe(react))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@dataclass
class Runner:
    lanes: list[Lane]
    routes: Routes
    concurrency: int
    budget: Budget
    writer: Writer
    masker: Masker
    reply_hashes: set[str]  # of the study's replies, to which this adds
    usage: dict[tuple[str, str], Usage] = field(default_factory=lambda: defaultdict(Usage))
    n_filled: int = 0
    is_interrupted: bool = False
    _on_progress: Callable[[int], None] = field(init=False)
    _disk_error: OSError | None = None
    _tasks: set[asyncio.Task[None]] = field(default_factory=set)
    _changed: asyncio.Event = field(init=False)

    @property
    def is_held_back(self) -> bool:
        """Whether a run that has ended left work which the budget would not let go."""
        return not self.is_interrupted and any(lane.jobs for lane in self.lanes)

    async def run(self, on_progress: Callable[[int], None]) -> None:
        """Work until the lanes are empty, the budget is reached or the user interrupts."""
        self._on_progress = on_progress
        self._changed = asyncio.Event()  # an event is bound to the loop that first waits on it
        with _on_signals(self._interrupt):
            await self._work()
        if self._disk_error:
            raise self._disk_error

    async def _work(self) -> None:
        while True:
            self._changed.clear()
            for task in [task for task in self._tasks if task.done()]:
                self._tasks.remove(task)
                if not task.cancelled():
                    task.result()
            self._start_in_turns()
            now = time.monotonic()
            pauses = [lane.resume_at - now for lane in self.lanes if lane.jobs]
            pause = min((seconds for seconds in pauses if seconds > 0), default=None)
            if not self._tasks and (pause is None or self.is_interrupted):
                self._start_in_turns()  # a pause may have just ended
                if not self._tasks:
                    break
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), min(pause or 1, 1))

    def _interrupt(self) -> None:
        """Send no more, and give paid requests a moment to come back; at once the second time."""
        delay = 0 if self.is_interrupted else GRACE_SECONDS
        self.is_interrupted = True
        self._changed.set()
        for task in self._tasks:
            asyncio.get_running_loop().call_later(delay, task.cancel)

    def _start_in_turns(self) -> None:
        """Start every request that may go now, one from each lane in turn."""
        ready = self.lanes
        while ready:
            ready = [lane for lane in ready if self._start(lane)]

    def _start(self, lane: Lane) -> bool:
        limit = 1 if lane.n_failures else self.concurrency
        is_ready = lane.n_in_flight < limit and time.monotonic() >= lane.resume_at
        if self.is_interrupted or not (lane.jobs and is_ready):
            return False
        job = lane.jobs[0]
        route = self.routes[job.cell.route_key]
        # A batch is split only when nothing in flight could free the budget for all of it.
        fewest = len(job.slots) if self._tasks else 1
        for n in range(len(job.slots), fewest - 1, -1):
            order = lane.order(job, n)
            if hold := self.budget.reserve(route, order):
                break
        else:
            return False
        if n < len(job.slots):
            job.slots, job = job.slots[n:], replace(job, slots=job.slots[:n])
        else:
            lane.jobs.popleft()
        lane.n_in_flight += 1
        task = asyncio.create_task(self._request(lane, job, order, hold))
        task.add_done_callback(lambda _: self._changed.set())
        self._tasks.add(task)
        return True

    async def _request(self, lane: Lane, job: Job, order: Order, hold: Hold) -> None:
        cell, route = job.cell, self.routes[job.cell.route_key]
        exchange, started_at = Exchange(route.expected(order)), datetime.now(UTC)
        try:
            await listen(exchange, lambda: route.call(order), cell.model.timeout)
        except asyncio.CancelledError:
            if exchange.request is None:
                raise
        outcome = judge(exchange, route.prices, job, self.reply_hashes)
        if outcome.earlier_reply:  # the conversation goes on as it would from the stored reply
            outcome.earlier_reply = self.masker.mask(outcome.earlier_reply)
        times = (started_at, datetime.now(UTC))
        records = to_records(job, exchange, outcome, times, self.masker)
        try:
            self.writer.write(cell.place, records)
        except OSError as error:  # nothing more is bought, and those in flight try to be saved
            self._disk_error, self.is_interrupted = error, True
            return

        if outcome.reply_hash:
            self.reply_hashes.add(outcome.reply_hash)
        self.usage[cell.route_key[:2]].add(dict(records)["requests"], is_elicited=True)
        self.budget.settle(hold, cell.model.model_id, outcome)
        lane.n_in_flight -= 1
        lane.react(job, order, outcome)
        n_filled = outcome.verdicts[: len(job.slots)].count(None)
        self.n_filled += n_filled
        self._on_progress(n_filled)
