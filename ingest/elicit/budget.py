"""What a plan will probably cost, and a limit on what it may cost."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean

from ingest.elicit.calling.routes import Order, Route, Routes
from ingest.elicit.outcomes import Outcome
from ingest.elicit.plan import PlannedCell
from ingest.storage.usage import Usage

ASSUMED_ANSWER_TOKENS = 1000  # about the mean of the paper's 31 models, reasoning included
_CHARACTERS_PER_TOKEN = 4
_SAMPLE = 100  # personas whose prompts are measured
_MARGIN = 3  # times what is set aside, for a model that may pass its limit of tokens


def batch_size(route: Route, cell: PlannedCell) -> int:
    """Return how many slots can share a request. A conversation or a persona has its own."""
    return 1 if cell.has_turns or cell.traits else route.most_samples


def _n_due(cell: PlannedCell) -> list[int]:
    """Count, for each turn, the slots that have no stored reply to it."""
    return [
        len(cell.slots) - sum(len(replies) > n_before for replies in cell.begun.values())
        for n_before in range(len(cell.turns))
    ]


def n_requests(route: Route, cell: PlannedCell) -> int:
    return sum(math.ceil(n / batch_size(route, cell)) for n in _n_due(cell))


def estimate(
    cells: Iterable[PlannedCell], routes: Routes, usage_of: Callable[[str, str], Usage]
) -> dict[str, float]:
    """Return what the cells will probably cost, for each model of which a price is known.

    `usage_of` gives what is known of a model in an arm.
    """
    usage_of = cache(usage_of)
    costs: dict[str, float] = {}
    for cell in cells:
        model_id = cell.model.model_id
        cost = _estimate(routes[cell.route_key], cell, usage_of(model_id, cell.arm.arm))
        if cost is not None:
            costs[model_id] = costs.get(model_id, 0) + cost
    return costs


def _estimate(route: Route, cell: PlannedCell, usage: Usage) -> float | None:
    """Price the observed tokens, or a guess at them, unless the provider has been billing more."""
    n, n_replies = n_requests(route, cell), sum(_n_due(cell))
    if usage.n_measured:
        sent = usage.n_prompt_tokens / usage.n_measured
        received = usage.n_completion_tokens / usage.n_answers
        if cell.has_turns or cell.traits:  # what was observed may be of much shorter requests
            sent = max(sent, _guess_sent(cell, received))
    else:
        received = min(ASSUMED_ANSWER_TOKENS, route.model.max_tokens)
        sent = _guess_sent(cell, received)
    costs = []
    if route.prices:
        costs.append(n * route.prices.of(sent, received * n_replies / n))
    if usage.n_billed_answers:
        costs.append(usage.billed_usd / usage.n_billed_answers * n_replies)
    return max(costs, default=None)


def _guess_sent(cell: PlannedCell, n_reply_tokens: float) -> float:
    """Guess the mean tokens of a request. Each turn sends the whole conversation again.

    The bulk of a very long reply is reasoning, which is not sent back.
    """
    sample = [cell.texts_for(slot) for slot in cell.slots[: _SAMPLE if cell.traits else 1]]
    sizes = [fmean(map(len, texts)) / _CHARACTERS_PER_TOKEN for texts in zip(*sample, strict=True)]
    system, *turns = sizes
    sent_back = min(n_reply_tokens, ASSUMED_ANSWER_TOKENS)
    by_turn = [system + sum(turns[: n + 1]) + n * sent_back for n in range(len(turns))]
    return fmean(by_turn, weights=_n_due(cell))


def allowance(estimate_usd: float) -> float:
    """Return what may be spent on the strength of an estimate: twice it, and a dollar over."""
    return max(2 * estimate_usd, estimate_usd + 1)


def worst_case(route: Route, order: Order) -> float:
    """Return the most that a request can cost at the route's prices."""
    if not route.prices:
        return 0
    return route.prices.at_most(route.most_prompt_tokens(order.texts), order.n * order.max_tokens)


@dataclass(frozen=True)
class Hold:
    """What is set aside for a request in flight, and what more it or its later turns might cost."""

    usd: float
    margin_usd: float
    likely_usd: float


@dataclass
class Budget:
    """Holds requests back at the user's cap, or else at what the estimate allows.

    Under a cap, a request is let go only if the cap would hold were all in flight to cost their
    worst. Some models pass their limit of tokens. Theirs is taken to be the dearest answer seen,
    and near the cap their requests go one at a time. So do conversations, lest the cap be spent on
    first turns alone.
    """

    cap_usd: float | None
    allowed_usd: float  # which counts only without a cap
    spent_usd: float = 0
    n_unpriced: int = 0
    least_usd: float = 0  # spent, with the tokens of requests whose tools have unknown fees
    committed_usd: float = 0  # spent, with the worst case for whatever has no known cost yet
    dearest_usd: dict[str, float] = field(default_factory=dict)  # an answer's, by model
    _holds: list[Hold] = field(default_factory=list)

    def allows(self, route: Route, order: Order) -> bool:
        hold = self._hold_for(route, order)
        together = [*self._holds, hold] if self._holds else []  # alone, a request needs no leeway
        if self.cap_usd is None:
            return self.least_usd + sum(each.likely_usd for each in together) < self.allowed_usd
        needed = self.committed_usd + hold.usd + sum(each.margin_usd for each in together)
        return needed <= self.cap_usd + 1e-12

    def reserve(self, route: Route, order: Order) -> Hold | None:
        if not self.allows(route, order):
            return None
        hold = self._hold_for(route, order)
        self.committed_usd += hold.usd
        self._holds.append(hold)
        return hold

    def _hold_for(self, route: Route, order: Order) -> Hold:
        nominal = worst_case(route, order)
        dearest = order.n * self.dearest_usd.get(route.model.model_id, 0)
        usd = max(nominal, dearest)
        may_overrun = usd > nominal or route.is_limit_loose
        margin = order.n_later_turns + (_MARGIN if may_overrun else 0)
        return Hold(usd, margin * usd, dearest or nominal)

    def settle(self, hold: Hold, model_id: str, outcome: Outcome) -> None:
        self._holds.remove(hold)
        cost = outcome.cost_usd or outcome.least_cost_usd
        self.least_usd += cost
        each = cost / max(len(outcome.reply.choices), 1)
        self.dearest_usd[model_id] = max(self.dearest_usd.get(model_id, 0), each)
        if outcome.cost_usd is None and not outcome.is_refused:
            self.n_unpriced += 1
        else:
            self.committed_usd += cost - hold.usd
            self.spent_usd += cost

    def __str__(self) -> str:
        unknown = f"{self.n_unpriced:,} requests of unknown cost"
        if self.n_unpriced and not self.spent_usd:
            return unknown
        spent = f"${self.spent_usd:,.4f}"
        return f"{spent} and {unknown}" if self.n_unpriced else spent
