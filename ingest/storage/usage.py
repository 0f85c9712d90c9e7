"""What requests have used and cost, as their providers reported it."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Usage:
    """A model's requests so far. The tokens are of those that reported them."""

    known_cost_usd: float = 0
    dearest_usd: float = 0  # of one answer
    n_priced: int = 0
    n_unpriced: int = 0
    n_answers: int = 0
    n_completion_tokens: int = 0
    n_measured: int = 0
    n_prompt_tokens: int = 0


def reported_cost(usage: Any) -> float | None:
    """With the user's own provider key, OpenRouter's `cost` is only its fee."""
    amounts = [member_at(usage, "cost")]
    if member_at(usage, "is_byok") is True:
        amounts = [amounts[0] or 0, member_at(usage, "cost_details", "upstream_inference_cost")]
    for parts, per_dollar in ((amounts, 1), ([member_at(usage, "cost_in_usd_ticks")], 1e10)):
        if all(isinstance(part, int | float) and 0 <= part < 1e18 for part in parts):
            return float(sum(parts) / per_dollar)
    return None


def member_at(node: Any, *path: str) -> Any:
    for key in path:
        node = node.get(key) if isinstance(node, dict) else None
    return node
