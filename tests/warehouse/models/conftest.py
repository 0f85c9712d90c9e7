"""Studies that several files here test: the worked examples of comparisons, and real prompt arms."""

import shutil

import numpy as np
import pytest

from tests.support import build_marts, cli, shared, write_csv, write_lines

Z90, Z95 = 1.2815515655446004, 1.6448536269514722
IDLE_FACTORS, N_IDLE_MODELS = "abcd", 200
CROSSED = {"main": 0, "persona=on": 0.1, "wording=on": 0.2, "persona=on,wording=on": 0.5}


def answer(arm, model, quantity, median, width=1):
    cell = {"arm": arm, "model_id": model, "quantity_id": quantity}
    return cell | {"p05": median - width / 2, "p50": median, "p95": median + width / 2}


def experiments():
    """Quantities whose ids start with t have the truth 0."""
    # A point forecast's WIS is its miss. The model "pad" makes each yardstick 1.
    for n, misses in enumerate([(0.2, 0.1), (0.2, 0.2), (0.3, 0.2), (0.5, 0.3), (0.4, 0.4)]):
        yield answer("main", "pad", f"t-error{n}", 0)
        yield answer("main", "point", f"t-error{n}", misses[0], 0)
        yield answer("better", "point", f"t-error{n}", misses[1], 0)
    for n, shift in enumerate([3.5, 3.6, 3.7, 3.9, 4.1]):
        yield from [answer("main", "pad", f"leap{n}", 0)] * 9
        yield answer("main", "outlying", f"leap{n}", 6)
        yield answer("leap", "outlying", f"leap{n}", 6 + shift)
    for n in range(6):
        for arm, mean in CROSSED.items():
            extra = (n - 2.5) / 100 if "," in arm else 0
            yield answer(arm, "crossed", f"cross{n}", mean + extra)
        for shift, step in ((-0.1, 0.2), (0.1, 0.4)):
            yield answer("main", "moving", f"move{n}", shift)
            yield answer("moved", "moving", f"move{n}", step * (-1) ** n)
        yield from [answer("main", "ninety", f"t-levels{n}", 0.45)] * 2
        eighty = {"p10": 0.45 - Z90 / Z95 / 2, "p50": 0.45, "p90": 0.45 + Z90 / Z95 / 2}
        yield {"arm": "eighty", "model_id": "ninety", "quantity_id": f"t-levels{n}"} | eighty


def contests():
    rng = np.random.default_rng(0)
    for n in range(12):
        for model, median in (("left", -0.3), ("middle", 0.1), ("right", 0.9)):
            yield answer("crowd", model, f"t-crowd{n}", median + rng.normal(0, 0.1))
        for model in ("east", "west"):
            slip = 1000 if (model, n) == ("east", 3) else 1
            yield answer("crowd", model, f"t-far{n}", slip * rng.uniform(0.1, 0.4))
    yield answer("crowd", "late", "t-crowd0", 0.2)
    for n, k in np.ndindex(20, 100):
        miss = rng.normal(0, 1 / (2 * Z95))
        yield answer("main", f"honest{k}", f"t-calibrate{n}", miss)
        yield answer("main", f"bold{k}", f"t-calibrate{n}", miss, 1 / 3)
        if n < 19 and k == 0:
            yield answer("main", "brief", f"t-calibrate{n}", miss)


@pytest.fixture(scope="session")
def compared(once):
    def make(folder):
        rows = [*experiments(), *contests()]
        quantities = [
            {"quantity_id": key, "name": key, "definition": "none"}
            | ({"true_value": 0} if key.startswith("t-") else {})
            for key in dict.fromkeys(row["quantity_id"] for row in rows)
        ]
        write_csv(folder / "quantities.csv", quantities)
        write_lines(
            folder / "factors.csv",
            "factor,level,clarification",
            *("persona,off,", "persona,on,Be wise.", "wording,off,", "wording,on,Be brief."),
        )
        cli("import", write_csv(folder / "answers.csv", rows), "--register", "--study", folder)
        marts = "study effects study_plans skill skill_pairs coverage recalibration variance_shares"
        return build_marts(folder, marts.split())

    return once("compared", make)


@pytest.fixture(scope="session")
def prompt_arms(once):
    """Real answers in seven arms. The idle factors and models have none, and are for simulations."""
    source = shared("reference-data/prompt-arms")

    def make(folder):
        shutil.copyfile(source / "quantities.csv", folder / "quantities.csv")
        levels = (f"{name},{level}" for name in IDLE_FACTORS for level in ("off", "on"))
        write_lines(folder / "factors.csv", "factor,level", *levels)
        idle = (f"idle{n},none" for n in range(N_IDLE_MODELS))
        write_lines(folder / "models.csv", "model_id,litellm_model", *idle)
        cli("import", source / "answers.csv", "--register", "--study", folder)
        built = cli("build", "--", "--write-json", cwd=folder)  # which keeps its SQL
        return built + cli("report", "--study", folder)

    return once("prompt arms", make)
