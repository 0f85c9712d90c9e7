"""What a plan will probably cost, and a cap on what it may cost."""

import json
import math
from dataclasses import dataclass

from ingest.elicit.plan import Cell
from ingest.elicit.routes import Route, answer_schema
from ingest.holdings import Usage

ASSUMED_ANSWER_TOKENS = 400
_CHARACTERS_PER_TOKEN = 4
# A token is at least a byte. Providers add a few hundred of their own to explain a schema or tool.
_MOST_EXTRA_TOKENS = len(json.dumps(answer_schema())) + 700


def n_requests(route: Route, cell: Cell) -> int:
    return math.ceil(len(cell.slots) / route.most_samples)


def estimate(route: Route, cell: Cell, usage: Usage) -> float | None:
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
    tokens = (sent + _MOST_EXTRA_TOKENS, n * route.model.max_tokens)
    return route.prices.of(*tokens) if route.prices else 0


@dataclass
class Budget:
    """A request is let go only if the cap would hold were all in flight to cost their worst."""

    cap_usd: float | None
    spent_usd: float = 0
    n_unpriced: int = 0
    committed_usd: float = 0  # spent, with the worst case for whatever has no known cost yet
    is_reached: bool = False

    def reserve(self, worst: float) -> bool:
        if self.cap_usd is not None and not self.committed_usd + worst <= self.cap_usd + 1e-12:
            return False
        self.committed_usd += worst
        return True

    def settle(self, worst: float, cost: float | None, is_refused: bool) -> None:
        if cost is None and not is_refused:
            self.n_unpriced += 1
        else:
            self.committed_usd += (cost or 0) - worst
            self.spent_usd += cost or 0

    def __str__(self) -> str:
        unknown = f"{self.n_unpriced:,} requests of unknown cost"
        if self.n_unpriced and not self.spent_usd:
            return unknown
        return f"${self.spent_usd:,.4f}" + f" and {unknown}" * bool(self.n_unpriced)
