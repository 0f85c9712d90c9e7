"""The work queued for one provider account, and what each kind of failure does to it."""

import json
import random
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace

from ingest.elicit.calling.routes import Order
from ingest.elicit.jobs import MOST_DRAWS, Job
from ingest.elicit.outcomes import Outcome
from ingest.elicit.plan import PlannedCell
from ingest.elicit.token_limits import TokenLimit
from ingest.storage.holdings import Slot

_LONGEST_PAUSE = 30
_TRANSIENT = {"rate_limit", "server_error", "connection", "timeout", "bad_reply"}
_HALTS = {
    "authentication": "the key was refused. Check it",
    "out_of_credit": "the account is out of credit. Top it up",
}
_CUT_OFF = ("budget_exhausted", "truncated")
_MOST_CUT_OFF = 5
_MOST_UNUSABLE = 20  # in a row
_MOST_OF_A_PERSONA = 4  # of those, since one persona may be refused on every question
_ADVICE = {
    "refusal": "Reword the questions, or choose those that it answers with --quantity.",
    "no_match": "Read some replies with `beliefs show`, and correct the prompt or reply_pattern.",
    "repeated": (
        'A cache is repeating replies. Turn it off, or put {"seed": 1} in request_options, which '
        "makes each request differ."
    ),
}
_USUAL_ADVICE = "Try another mechanism in models.csv."


@dataclass
class Lane:
    """`problems` holds a sentence for each reason that work was dropped."""

    name: str
    patience: float
    jobs: deque[Job] = field(default_factory=deque)
    problems: dict[str, str] = field(default_factory=dict)
    limits: dict[str, TokenLimit] = field(default_factory=dict)  # by model, if its user set none
    n_in_flight: int = 0
    n_failures: int = 0  # in a row. While there are any, one request at a time probes the provider.
    failing_since: float = 0
    resume_at: float = 0
    verdicts: dict[str, Counter[str | None]] = field(default_factory=lambda: defaultdict(Counter))
    # By model: the slot of each answer since its last usable one, and why it was not usable.
    streaks: dict[str, list[tuple[Slot, str]]] = field(default_factory=lambda: defaultdict(list))

    def order(self, job: Job, n: int) -> Order:
        """Return the request for a job's first n slots."""
        cell, limit = job.cell, self._limit_of(job.cell)
        draw = [*cell.key, job.slots[:n], job.n_stored_replies + job.n_draws]
        if job.replies:
            draw.append(len(job.replies))
        max_tokens = limit.n_tokens if limit else cell.model.max_tokens
        return Order(
            job.system_message,
            job.conversation,
            n,
            max_tokens,
            json.dumps(draw),
            job.n_later_turns,
        )

    def _limit_of(self, cell: PlannedCell) -> TokenLimit | None:
        return None if cell.has_own_limit else self.limits[cell.model.model_id]

    def halt(self, why: str) -> None:
        self.problems.setdefault("", f"Halted {self.name}: {why}")
        self.jobs.clear()

    def stop_model(self, model_id: str, why: str) -> None:
        self.problems.setdefault(model_id, f"Stopped {model_id}: {why}")
        self.jobs = deque(job for job in self.jobs if job.cell.model.model_id != model_id)

    def react(self, job: Job, order: Order, outcome: Outcome) -> None:
        """Queue again what a request left unfilled, unless there is no point."""
        model, limit = job.cell.model, self._limit_of(job.cell)
        if outcome.failure in _HALTS:
            self.halt(f"{_HALTS[outcome.failure]} and run again. {outcome.message}")
        elif outcome.failure == "bad_request" and limit and limit.lower_below(order.max_tokens):
            self._queue(job, job.slots, False, "")
        elif outcome.failure == "bad_request":
            self.stop_model(model.model_id, f"check its row in models.csv. {outcome.message}")
        elif outcome.failure == "used_tools":
            self.stop_model(
                model.model_id,
                f"turn its search off, or ask it in an arm with has_tools. {outcome.message}",
            )
        elif outcome.failure == "refusal":
            question = f"{model.model_id} on {job.cell.quantity.quantity_id}"
            self.problems[f"\n{question}"] = f"The provider refused {question}. {outcome.message}"
            if not (job.replies or job.cell.traits):  # either may be the cause, for one slot alone
                self.jobs = deque(other for other in self.jobs if other.cell is not job.cell)
        elif outcome.failure in _TRANSIENT:
            self._back_off(outcome)
            # These two may be billed and may be the slot's own fault, so they count as draws.
            is_draw = outcome.failure in ("timeout", "bad_reply")
            self._queue(job, job.slots, is_draw, outcome.failure)
        elif outcome.failure == "repeated":
            self._redraw(job, order, [outcome.failure] * len(job.slots), is_outgrown=False)
        elif outcome.earlier_reply:
            self.n_failures = 0
            if not self._is_stopped(model.model_id):
                self.jobs.appendleft(
                    Job(job.cell, job.slots, (*job.replies, outcome.earlier_reply))
                )
        elif outcome.failure is None:
            is_outgrown = bool(limit and outcome.is_cut_off and limit.raise_above(order.max_tokens))
            self._redraw(job, order, outcome.verdicts, is_outgrown)

    def _redraw(
        self, job: Job, order: Order, verdicts: list[str | None], is_outgrown: bool
    ) -> None:
        """Queue the slots that a reply did not fill.

        An answer that was cut off under a limit that has since grown is no fault of the model.
        """
        self.n_failures = 0
        answered = list(zip(job.slots, verdicts, strict=False))
        excused = [slot for slot, verdict in answered if is_outgrown and verdict in _CUT_OFF]
        judged = {slot: verdict for slot, verdict in answered if slot not in excused}
        self._count(job.cell.model.model_id, order, judged)
        unusable = {slot: verdict for slot, verdict in judged.items() if verdict}
        self._queue(job, list(unusable), True, next(iter(unusable.values()), ""))
        unanswered = job.slots[len(verdicts) :]  # `n` was ignored
        self._queue(job, excused + unanswered, False, "")

    def _is_stopped(self, model_id: str) -> bool:
        return bool(self.problems.keys() & {"", model_id})

    def _queue(self, job: Job, slots: list[Slot], is_draw: bool, reason: str) -> None:
        model_id = job.cell.model.model_id
        if not slots or self._is_stopped(model_id):
            return
        if job.n_draws + is_draw < MOST_DRAWS:
            self.jobs.append(replace(job, slots=slots, n_draws=job.n_draws + is_draw))
        else:
            self.problems[f"\n{model_id}"] = (
                f"Gave up on some slots of {model_id} after {MOST_DRAWS} draws each ({reason}). "
                + _ADVICE.get(reason, "")
            ).strip()

    def _back_off(self, outcome: Outcome) -> None:
        now = time.monotonic()
        if not self.n_failures:
            self.failing_since = now
        if now >= self.resume_at:  # requests that fail together are one failure
            self.n_failures += 1
        wait = min(2 ** min(self.n_failures - 2, 9), _LONGEST_PAUSE) * random.uniform(0.75, 1)
        deadline = self.failing_since + self.patience
        asked = outcome.retry_after or 0
        if now + asked >= deadline:
            state = f"it asks to wait {asked:.0f} s, past" if asked else "it kept failing for"
            self.halt(f"{state} the --patience of {self.patience:g} s. {outcome.message}")
        self.resume_at = max(self.resume_at, now + asked, min(now + wait, deadline))

    def _count(self, model_id: str, order: Order, verdicts: dict[Slot, str | None]) -> None:
        """Stop a model whose answers are not worth paying for."""
        seen, streak = self.verdicts[model_id], self.streaks[model_id]
        seen.update(verdicts.values())
        for slot, verdict in verdicts.items():
            n_own = sum(slot == earlier for earlier, _ in streak)
            if not verdict:
                streak.clear()
            elif isinstance(slot, int) or n_own < _MOST_OF_A_PERSONA:
                streak.append((slot, verdict))
        n_cut = sum(seen[verdict] for verdict in _CUT_OFF)
        if n_cut >= _MOST_CUT_OFF and n_cut > seen[None]:
            self.stop_model(
                model_id,
                f"it keeps exhausting its budget of {order.max_tokens:,} tokens. Raise max_tokens "
                "in models.csv.",
            )
        elif len(streak) >= _MOST_UNUSABLE:
            [(reason, _)] = Counter(verdict for _, verdict in streak).most_common(1)
            self.stop_model(
                model_id,
                f"{len(streak)} answers in a row were unusable (mostly {reason}). "
                + _ADVICE.get(reason, _USUAL_ADVICE),
            )
