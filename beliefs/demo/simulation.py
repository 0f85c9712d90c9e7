"""A seeded panel of fictional models, and their replies in the format of the paper's archive."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from udfs.answers import QUANTILE_KEYS
from warehouse.options import MAIN_ARM
from warehouse.study.design import PlannedArm
from warehouse.study.registries import LeaderboardScore, Model, Quantity

RELEASE = "synthetic-leaderboard"
_BIRDS = (
    "Avocet",
    "Bittern",
    "Curlew",
    "Dunlin",
    "Egret",
    "Fulmar",
    "Godwit",
    "Heron",
    "Ibis",
    "Jay",
)
_LABS = (
    ("North", "Norland"),
    ("South", "Sudland"),
    ("East", "Norland"),
    ("West", "Sudland"),
    ("Polar", "Norland"),
)
_WORKS = [
    f"Synthetic {kind} ({year})"
    for kind in ("Review", "Survey", "Handbook")
    for year in (2004, 2016)
]
_Z = [NormalDist().inv_cdf(p) for p in (0.05, 0.25, 0.5, 0.75, 0.95)]
_OUTAGES = ("RateLimitError: 429, synthetic", "Timeout after 600 seconds, synthetic")


@dataclass(frozen=True)
class Design:
    """The size and seed of a simulation."""

    n_models: int
    n_quantities: int
    n_runs: int
    seed: int

    def rng(self, *key: object) -> random.Random:
        """Return a stream of its own for each key, so that no draw depends on the design's size."""
        return random.Random(repr((self.seed, *key)))


def invent_models(design: Design) -> list[Model]:
    """Make models in five labs, each lab's second model succeeding its first."""
    models: list[Model] = []
    for index in range(design.n_models):
        lab, country = _LABS[index % len(_LABS)]
        name = f"{_BIRDS[index % len(_BIRDS)]} {index // len(_BIRDS) + 1}"
        model_id = "synthetic-" + name.lower().replace(" ", "-")
        models.append(
            Model(
                model_id=model_id,
                litellm_model=f"synthetic/{model_id}",
                name=f"Synthetic {name}",
                organization=f"Synthetic {lab} Lab",
                country=country,
                wave=f"Wave {index // len(_LABS) % 2 + 1}",
                is_frontier=index >= design.n_models - len(_LABS),
                predecessor_id=models[-len(_LABS)].model_id if index >= len(_LABS) else None,
                mechanism=("function_call", "json_schema", "json_object")[index % 3],
                temperature=1,
            )
        )
    return models


def invent_quantities(design: Design, real: list[Quantity]) -> list[Quantity]:
    """Take the paper's quantities, add more if needed, and make up true values for some."""
    extra = [
        Quantity(
            quantity_id=f"synthetic.quantity_{number}",
            name=f"Synthetic quantity {number}",
            definition="A made-up number.",
            lower_support=0,
            upper_support=5,
            sets="canonical" if number % 2 else "simulation",
        )
        for number in range(len(real) + 1, design.n_quantities + 1)
    ]
    quantities = []
    for quantity in [*real, *extra][: design.n_quantities]:
        if quantity.sets in ("simulation", "canonical"):
            center, scale = _anchor(quantity)
            truth = round(center + scale * design.rng(quantity.quantity_id).gauss(0, 1), 3)
            update = {"true_value": _inside(truth, quantity), "true_value_source": "Synthetic"}
            quantity = quantity.model_copy(update=update)
        quantities.append(quantity)
    return quantities


def invent_scores(design: Design, models: list[Model]) -> list[LeaderboardScore]:
    return [
        LeaderboardScore(
            release=RELEASE,
            model_id=model.model_id,
            score_id=score_id,
            score=round(
                design.rng(model.model_id).gauss(75, 6)
                + design.rng(model.model_id, score_id).gauss(0, 2),
                1,
            ),
        )
        for score_id in ("overall", "tax")
        for model in models
    ]


def simulate_cell(
    design: Design, arm: PlannedArm, model: Model, quantity: Quantity, prompt: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield a cell's records, each with the name of the file that it belongs in."""
    center, scale = _anchor(quantity)
    habits = design.rng(model.model_id)
    center += scale * habits.gauss(0, 0.3)
    center += scale * design.rng(model.model_id, quantity.quantity_id).gauss(0, 0.4)
    spread, price = scale * habits.lognormvariate(0, 0.3), habits.uniform(0.5, 15) / 1e6
    rng = design.rng(arm.arm, model.model_id, quantity.quantity_id)
    shift = scale * rng.gauss(0, 0.2)
    if arm.arm != MAIN_ARM and not arm.is_generated:
        center += shift
    if arm.levels.get("persona") == "skeptic":  # planted, for the table of effects to find
        center, spread = center - 0.3 * scale, 1.25 * spread

    cell = {
        "provider": "synthetic",
        "model_name": model.model_id,
        "quantity_id": quantity.quantity_id,
    }
    for run_index in range(1, design.n_runs + 1):
        slot = cell | {"run_index": run_index, "prompt": prompt}
        if rng.random() < 0.02:
            failure = {"raw_response": None, "parsed_ok": False, "error": rng.choice(_OUTAGES)}
            yield "failed-runs-archive.jsonl", slot | failure
        median, sd = rng.gauss(center, 0.2 * scale), spread * rng.lognormvariate(0, 0.15)
        quantiles = [_inside(round(median + z * sd, 3), quantity) for z in _Z]
        yield "runs.jsonl", slot | _reply(rng, quantiles)
        n_tokens = rng.randrange(150, 900)
        usage = {
            "request_index": run_index,
            "prompt_tokens": len(prompt) // 4,
            "completion_tokens": n_tokens,
            "estimated_total_cost_usd": round(n_tokens * price, 6),
            "web_search_call_count": int(arm.has_tools and rng.random() < 0.1),
            "code_interpreter_call_count": int(arm.has_tools and rng.random() < 0.03),
        }
        yield "requests.jsonl", cell | usage


def _reply(rng: random.Random, quantiles: list[float]) -> dict[str, Any]:
    """Write a reply, messy about one time in ten, and record it as a lenient parser would."""
    mess = rng.random()
    if mess < 0.005:
        quantiles[0], quantiles[1] = quantiles[1], quantiles[0]
    text = json.dumps(
        {
            "interpretation": "A synthetic answer, from no real model.",
            "point_estimate": quantiles[2],
            "quantiles": dict(zip(QUANTILE_KEYS, quantiles, strict=True)),
            "citations": rng.sample(_WORKS, 2),
            "reasoning_summary": "These numbers were drawn at random, to show the pipeline.",
        }
    )
    if mess > 0.997:
        return {"raw_response": "A synthetic refusal to give numbers.", "parsed_ok": False}
    if mess > 0.98:
        text, quantiles = text[:-25], [abs(value) for value in quantiles]
    elif mess > 0.92:
        text = f"```json\n{text}\n```"
    elif mess > 0.90:
        text = f'<think>Perhaps {{"p50": 9}}?</think>{text}'
    recorded = {key: max(quantiles[: i + 1]) for i, key in enumerate(QUANTILE_KEYS)}
    return {
        "raw_response": text,
        "parsed_ok": True,
        "point_estimate": recorded["p50"],
        "quantiles": recorded,
    }


def _anchor(quantity: Quantity) -> tuple[float, float]:
    """Return a plausible center and scale: the review range, or the low end of the support."""
    if quantity.review_lower is not None and quantity.review_upper is not None:
        width = quantity.review_upper - quantity.review_lower
        return quantity.review_lower + width / 2, width / 2
    upper = quantity.upper_support or 1
    center = 0.6 if upper <= 1 else upper / 12
    return center, center / 4


def _inside(value: float, quantity: Quantity) -> float:
    return max(value, quantity.lower_support) if quantity.lower_support is not None else value
