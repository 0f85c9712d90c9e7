"""How often tests reject and plans succeed, with the marts' compiled SQL run on simulated input.

Each replication is a level of its own, or for skill an arm. `pytest -s` prints the rates.
"""

import shutil

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from tests.support import artifact
from udfs.plugin import register

N = 1000
LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
EFFECTS = (
    "int_cells_measured int_cells_paired int_families_compared int_movements_tested "
    "int_levels_described interactions effects"
)
SKILL = "int_respondents_paired int_respondents_rated int_respondents_described skill skill_pairs"


class Warehouse:
    def __init__(self, connection, nodes):
        self.connection, self.nodes = connection, {node["name"]: node for node in nodes}

    def replace(self, name, sql):
        self.connection.execute(
            f"create or replace table {self.nodes[name]['relation_name']} as ({sql}\n)"
        )

    def rebuild(self, names):
        for name in names.split():
            self.replace(name, self.nodes[name]["compiled_code"])

    def load(self, axes, **arrays):
        """Make the table `drawn`, with an index column for each axis and no row for a NaN."""
        first = next(iter(arrays.values()))
        places = np.nonzero(~np.isnan(first))
        values = {name: array[places] for name, array in arrays.items()}
        self.connection.register("drawn", pa.table(dict(zip(axes, places, strict=True)) | values))

    def experiment(self, outcome, y, family_size=1):
        """`y` is by replication, level of the factor a, level of b, quantity and run."""
        self.load(["rep", "a", "b", "quantity", "run_index"], y=y)
        self.replace(
            "stg_registry__quantities",
            f"select range as quantity_id, (range // {family_size})::varchar as family from range({y.shape[3]})",
        )
        self.replace(
            "int_runs_measured",
            f"""select 4 * rep + 2 * a + b as arm, 'm' as model_id, quantity as quantity_id, run_index,
                '{outcome}' as outcome, []::integer[] as basis, y, false as is_clipped,
                null::double as stated_variance, null::varchar as served_model from drawn""",
        )
        self.replace(
            "int_arms_compared",
            """select distinct factor, rep::varchar as level, 2 as level_order, 'none' as reference_level,
                4 * rep + 2 * a + b as arm, arm - step as reference_arm
            from drawn, (values ('a', 2), ('b', 1)) as factors (factor, step)
            where if(factor = 'a', a, b) = 1""",
        )
        self.rebuild(EFFECTS)

    def rate(self, event, rows):
        [(rate, n)] = self.connection.sql(
            f"select avg(({event})::int), count({event}) from {rows}"
        ).fetchall()
        print(f"\n{rate:.3f} of {n}: {event}")
        assert n >= 250
        return rate


@pytest.fixture
def warehouse(compared, tmp_path):
    with duckdb.connect(shutil.copy(compared / "beliefs.duckdb", tmp_path)) as connection:
        register(connection)
        connection.execute("drop view staging.stg_registry__quantities")
        yield Warehouse(connection, artifact(compared, "manifest.json")["nodes"].values())


def wis(misses):
    """Score standard normal beliefs whose medians miss by so much."""
    excess = misses[..., None] + stats.norm.ppf(LEVELS)
    return 2 * (((excess > 0) - LEVELS) * excess).mean(axis=-1)


def runs(rng, n_quantities, n_runs, n_b=1, n=N):
    return rng.normal(size=(n, 2, n_b, n_quantities, n_runs))


def without_cells(rng, y):
    return np.where(rng.random((*y.shape[:-1], 1)) < 0.15, np.nan, y)


def correlated_families(rng):
    """Each of six families of five reacts in its own way, and the mean reaction is zero."""
    return runs(rng, 30, 2) + runs(rng, 6, 1).repeat(5, axis=3)


def temperature_0_against_1(rng):
    y = runs(rng, 20, 5)
    y[:, 0] = 0
    return y


def unequal_runs(rng):
    y = runs(rng, 20, 15)
    y[:, 1] *= 2
    y[:, 1, ..., 5:] = np.nan
    return y


def missing_cells(rng):
    return without_cells(rng, runs(rng, 20, 3, n_b=2))


ALL = "effects where factor = 'a' and model_id is null"


@pytest.mark.parametrize("draw", [temperature_0_against_1, unequal_runs, missing_cells])
def test_no_shift_is_found_where_only_the_noise_or_the_runs_differ(warehouse, draw):
    warehouse.experiment("position", draw(np.random.default_rng(1)))
    assert 0.03 < warehouse.rate("p_value < 0.05", ALL) < 0.07
    assert 0.01 < warehouse.rate("movement_p_value < 0.05", ALL) < 0.06


def test_families_that_react_together_give_no_effect_but_do_give_movement(warehouse):
    warehouse.experiment("position", correlated_families(np.random.default_rng(2)), family_size=5)
    assert 0.03 < warehouse.rate("p_value < 0.05", ALL) < 0.07
    assert warehouse.rate("movement_p_value < 0.05", ALL) > 0.3


@pytest.mark.parametrize(("planted", "least", "most"), [(0, 0.03, 0.07), (1.2, 0.8, 1)])
def test_an_interaction_is_found_where_it_was_planted(warehouse, planted, least, most):
    y = missing_cells(np.random.default_rng(3))
    y[:, 1] += 0.5
    y[:, 1, 1] += planted
    warehouse.experiment("position", y)
    assert least < warehouse.rate("p_value < 0.05", "interactions") <= most
    assert warehouse.rate(f"{planted} between effect_low and effect_high", "interactions") > 0.93


@pytest.mark.parametrize(("gain", "least", "most"), [(1, 0.03, 0.075), (0.6, 0.8, 1)])
def test_a_gain_in_accuracy_is_found_where_it_was_planted(warehouse, gain, least, most):
    """Errors are shared within families of two, cells are missing, and the runs are unequal."""
    rng = np.random.default_rng(4)
    misses = rng.normal(size=(N, 1, 1, 20, 1)).repeat(2, axis=3) + 0.5 * runs(rng, 40, 4)
    misses[:, 1] *= gain
    misses[:, 1, ..., 2:] = np.nan
    warehouse.experiment("error", without_cells(rng, wis(misses)), family_size=2)
    assert least < warehouse.rate("p_value < 0.05", ALL) <= most


@pytest.mark.parametrize("outcome", ["position", "error"])
def test_a_planned_study_reaches_its_precision_four_times_in_five(warehouse, outcome):
    rng, n, within = np.random.default_rng(5), 400, 0.06

    def draw(n_quantities, n_runs):
        y = 0.08 * runs(rng, n_quantities, 1, n=n) + 0.22 * runs(rng, n_quantities, n_runs, n=n)
        return y if outcome == "position" else wis(y + rng.normal(size=(n, 1, 1, n_quantities, 1)))

    warehouse.experiment(outcome, draw(20, 3))
    warehouse.replace(
        "int_requests_costed",
        "select true as is_chosen, 0 as arm, 'm' as model_id, 0 as quantity_id, 0 as n_unpriced_requests, 1 as cost_usd",
    )
    warehouse.replace(
        "int_cells_counted",
        "select true as is_chosen, 0 as arm, 'm' as model_id, 0 as quantity_id, 3 as n_runs",
    )
    warehouse.rebuild("study_plans")
    plans = f"select families_needed(variance, {within}) from study_plans where n_runs = 5 order by level::int"
    [sizes] = np.array(warehouse.connection.sql(plans).fetchall()).T
    y = draw(sizes.max(), 5)
    is_asked = np.arange(sizes.max()) < sizes[:, None]
    warehouse.experiment(outcome, np.where(is_asked[:, None, None, :, None], y, np.nan))
    margin = "if(is_ratio, ln(effect_high / effect), effect_high - effect)"
    assert 0.8 <= warehouse.rate(f"{margin} <= {within}", ALL) < 0.98


def test_equally_good_models_differ_in_one_pair_in_twenty(warehouse):
    """Four models answer six families of ten, and a model's errors are shared within a family."""
    rng, n = np.random.default_rng(6), 300
    misses = 0.8 * rng.normal(size=(n, 4, 6)).repeat(10, axis=2) + 0.6 * rng.normal(size=(n, 4, 60))
    warehouse.load(["arm", "model", "quantity"], score=wis(misses), miss=misses)
    warehouse.replace(
        "int_respondents_scored",
        """select arm, 'error' as outcome, model::varchar as respondent, respondent as model_id,
            respondent as model_name, null::varchar as pool, null::varchar as "group", '0' as field_id,
            true as is_in_field, quantity as quantity_id, quantity // 10 as family_id, true as has_family,
            1 as n_runs, score, 0.9 as stated_coverage, abs(miss) < 1.6449 as is_covered from drawn""",
    )
    warehouse.replace(
        "int_arms_listed",
        "select distinct arm, 'main' as base_arm, null as round, 1 as round_order from drawn",
    )
    warehouse.rebuild(SKILL)
    assert 0.03 < warehouse.rate("p_value < 0.05", "skill_pairs") < 0.08
    assert warehouse.rate("1 between relative_skill_low and relative_skill_high", "skill") > 0.92
    assert warehouse.rate("0.9 between coverage_low and coverage_high", "skill") > 0.92

    # Among so many calibrated models some intervals miss, and that convicts nobody.
    assert warehouse.rate("coverage_high < 0.9", "skill") > 0
    warehouse.rebuild("int_findings_scored")
    verdicts = "select is_clear, n_models from intermediate.int_findings_scored where finding_kind = 'overconfidence'"
    assert warehouse.connection.sql(verdicts).fetchall() == [(False, 4 * n)]
