"""Two properties, on seeded random answers: neither a unit nor a distant bound changes a result."""

import random

import numpy as np
import pytest

from tests.support import KEYS, ROOT, cli, query, rows_of, value, write_csv, write_lines

_RNG = random.Random(0)
TINY, HUGE = _RNG.uniform(1, 9) * 1e-12, _RNG.uniform(1, 9) * 1e11
COLUMNS = """
    select table_name, list((column_name, data_type)) from duckdb_columns()
    where schema_name = 'main' and not internal group by all
"""


def quantities(unit):
    """Twelve quantities, with every mix of bounds, and on three scales."""
    rng = random.Random(1)
    kinds = [
        {},
        {"lower_support": 0},
        {"lower_support": 0, "upper_support": 40 * unit},
        {"upper_support": 40 * unit},
        {"scale": "log"},
        {"scale": "logit", "lower_support": 0, "upper_support": 40 * unit},
    ]
    return [
        {"quantity_id": f"q{n}", "name": n, "definition": "none", "sets": "linear" * (n % 6 < 4)}
        | {
            "true_value": rng.randint(1, 9) * unit,
            "review_lower": 4 * unit,
            "review_upper": 6 * unit,
        }
        | kinds[n % 6]
        for n in range(12)
    ]


def build(folder, quantities, unit):
    """Ties, answers on a bound, point masses and two arms, in a unit of any size."""
    rng, rows = random.Random(1), []
    for arm, model, n, _ in np.ndindex(2, 4, 12, 3):
        values = sorted(rng.randint(0, 9 + model) for _ in KEYS)
        if model == 3 and n < 3:
            values = [5] * 5
        cell = {"arm": ["main", "side"][arm], "model_id": f"m{model}", "quantity_id": f"q{n}"}
        rows.append(cell | {key: x * unit for key, x in zip(KEYS, values, strict=True)})
    write_lines(folder / "study.toml", 'title = "Random"', "paper_tables = true")
    write_csv(folder / "quantities.csv", quantities)
    write_lines(
        folder / "models.csv",
        "model_id,litellm_model,country,organization,group",
        *(f"m{n},none,c{n % 2},o{n},g{n % 2}" for n in range(4)),
    )
    cli("import", write_csv(folder / "answers.csv", rows), "--study", folder)
    return cli("build", cwd=folder)


@pytest.fixture(scope="module")
def huge(once):
    return once("huge", lambda folder: build(folder, quantities(HUGE), HUGE))


def test_no_result_depends_on_the_unit(huge, tmp_path):
    """Every number in every mart stays as it is, or is multiplied like the answers."""
    build(tiny := tmp_path, quantities(TINY), TINY)
    # These are logarithms, or means over quantities of which some are on the log scale.
    shifted = {"working_center", "working_point"}
    mixing = {
        "calibration",
        "recalibration",
        "paper_prefix_stability",
        "paper_resampling_stability",
        "paper_variance_decomposition",
    }
    n_compared = 0
    for mart, described in query(huge, COLUMNS):
        keys = [
            name
            for name, kind in described
            if kind in ("VARCHAR", "BOOLEAN", "INTEGER", "BIGINT")
            and name not in ("fingerprint", "detail", "response_text")
        ]
        numbers = [name for name, kind in described if kind == "DOUBLE" and name not in shifted]
        if mart in mixing:
            numbers = [name for name in numbers if "rank" in name or "coverage" in name]
        listed = ", ".join(f'"{name}"' for name in keys + numbers)
        small, large = (query(s, f"select {listed} from {mart} order by all") for s in (tiny, huge))
        assert [row[: len(keys)] for row in small] == [row[: len(keys)] for row in large], mart
        for one, other in zip(small, large, strict=True):
            for name, x, y in zip(numbers, one[len(keys) :], other[len(keys) :], strict=True):
                n_compared += 1
                assert is_near(x, y) or is_near(x / TINY, y / HUGE), (mart, name, one, other)
    assert n_compared > 10_000


def is_near(x, y):
    return x == y or x == pytest.approx(y, rel=1e-6, abs=1e-9)


def test_a_distant_bound_changes_no_mart_outside_the_papers_tier(huge, tmp_path):
    rng, bounded = random.Random(2), []
    for quantity in quantities(HUGE):
        bounds = {"upper_support": HUGE * 10 ** rng.uniform(3, 9)}
        if "scale" not in quantity:  # a log scale starts at its lower bound
            bounds["lower_support"] = -HUGE * 10 ** rng.uniform(2, 9)
        bounded.append(bounds | quantity)
    build(tmp_path, bounded, HUGE)

    def results(study, mart):
        own = "facts anti join paper_facts using (fact_id)" if mart == "facts" else mart
        rows = rows_of(study, f"from {own} order by all")
        for row in rows:
            for name in ("lower_support", "upper_support", "fingerprint", "frame"):
                row.pop(name, None)
            if row.get("belief"):  # which also carries the bounds
                row["belief"] = row["belief"]["knots"]
        return rows

    marts = [file.stem for file in ROOT.glob("warehouse/models/marts/[ca]*/*.sql")]
    assert {"runs", "cells", "panel_beliefs", "effects", "skill"} < set(marts)
    assert [mart for mart in marts if results(tmp_path, mart) != results(huge, mart)] == []
    widest = "select max(within_sd) from paper_cells"
    assert value(tmp_path, widest) > 10 * value(huge, widest)
