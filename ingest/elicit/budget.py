"""What a plan will probably cost, and a cap on what it may cost."""

import json
import math
from dataclasses import dataclass, field

from ingest.elicit.calling.routes import Route, answer_schema
from ingest.elicit.outcomes import Outcome
from ingest.elicit.plan import PlannedCell
from ingest.storage.usage import Usage

ASSUMED_ANSWER_TOKENS = 400
_CHARACTERS_PER_TOKEN = 4
_MARGIN = 3  # times what is set aside, for a model that may pass its limit of tokens
# A token is at least a byte. Providers add a few hundred of their own to explain a schema or tool.
_MOST_EXTRA_TOKENS = 700


def n_requests(route: Route, cell: PlannedCell) -> int:
    return math.ceil(len(cell.slots) / route.most_samples)


def estimate(route: Route, cell: PlannedCell, usage: Usage) -> float | None:
    """Price a cell from the model's observed tokens, or from a guess until there are some."""
    if route.prices is None:
        return None
    if usage.n_measured:
        sent = usage.n_prompt_tokens / usage.n_measured
        received = usage.n_completion_tokens / usage.n_answers
    else:
        sent = len(cell.prompt) / _CHARACTERS_PER_TOKEN
        received = min(ASSUMED_ANSWER_TOKENS, route.model.max_tokens)
    return route.prices.of(sent * n_requests(route, cell), received * len(cell.slots))


def worst_case(route: Route, prompt: str, n: int) -> float:
    """Return the most that a request for n answers can cost at the route's prices."""
    sent = sum(len(text.encode(errors="replace")) for text in route.expected(prompt).texts)
    tokens = (
        sent + len(json.dumps(answer_schema(route.levels))) + _MOST_EXTRA_TOKENS,
        n * route.model.max_tokens,
    )
    return route.prices.at_most(*tokens) if route.prices else 0


@dataclass(frozen=True)
class Hold:
    """What is set aside for a request in flight, and how much more it might yet cost."""

    usd: float
    margin_usd: float


@dataclass
class Budget:
    """A request is let go only if the cap would hold were all in flight to cost their worst.

    Some models pass their limit of tokens. Theirs is taken to be the dearest answer seen, and
    near the cap their requests go one at a time.
    """

    cap_usd: float | None
    spent_usd: float = 0
    n_unpriced: int = 0
    committed_usd: float = 0  # spent, with the worst case for whatever has no known cost yet
    is_reached: bool = False
    dearest_usd: dict[str, float] = field(default_factory=dict)  # an answer's, by model
    _holds: list[Hold] = field(default_factory=list)

    def reserve(self, route: Route, prompt: str, n: int) -> Hold | None:
        nominal = worst_case(route, prompt, n)
        usd = max(nominal, n * self.dearest_usd.get(route.model.model_id, 0))
        may_overrun = usd > nominal or route.is_limit_loose
        hold = Hold(usd, _MARGIN * usd if may_overrun else 0)
        margins = sum(each.margin_usd for each in [*self._holds, hold]) if self._holds else 0
        needed = self.committed_usd + usd + margins
        if self.cap_usd is not None and not needed <= self.cap_usd + 1e-12:
            return None
        self.committed_usd += usd
        self._holds.append(hold)
        return hold

    def settle(self, hold: Hold, model_id: str, outcome: Outcome) -> None:
        self._holds.remove(hold)
        if outcome.cost_usd is None and not outcome.is_refused:
            self.n_unpriced += 1
            return
        cost = outcome.cost_usd or 0
        self.committed_usd += cost - hold.usd
        self.spent_usd += cost
        each = cost / max(len(outcome.verdicts), 1)
        self.dearest_usd[model_id] = max(self.dearest_usd.get(model_id, 0), each)

    def __str__(self) -> str:
        unknown = f"{self.n_unpriced:,} requests of unknown cost"
        if self.n_unpriced and not self.spent_usd:
            return unknown
        spent = f"${self.spent_usd:,.4f}"
        return f"{spent} and {unknown}" if self.n_unpriced else spent
