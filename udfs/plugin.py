"""Register the UDFs with DuckDB. `profiles.yml` loads this module as a dbt-duckdb plugin.

DuckDB passes Arrow batches. Lists of numbers become NumPy views of a batch, without a copy.
"""

import inspect
import statistics
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb.func import FunctionNullHandling, PythonUDFType

from udfs import (
    answers,
    bootstrap,
    citations,
    mixture,
    normals,
    permutations,
    protocols,
    random_effects,
    scoring,
)

_ANSWER = (
    "struct(status varchar, unusable_reason varchar, quantiles double[], stated_point double,"
    " is_coerced boolean)"
)
_REQUEST = (
    "struct(request_id varchar, protocol struct(litellm_model varchar, mechanism varchar,"
    " temperature double, reasoning_effort varchar, system_message varchar,"
    " request_options varchar, has_tools boolean), max_tokens integer, n_asked integer,"
    " is_mechanism_checked boolean, started_at varchar)"
)
_SUMMARY = (
    "struct(center double, latent_p05 double, latent_p95 double, predictive_p05 double,"
    " predictive_p95 double, tau double)"
)
_SIGNIFICANCE = "struct(p_value double, n_permutations bigint, is_exact boolean)"
_SCORE = "struct(pit double, crps double)"
_LIST, _LISTS = "double[]", "double[][]"


def exact_variance(values: mixture.Floats) -> float:
    """Return the population variance without rounding error, so that equal spreads tie."""
    return float(statistics.pvariance(values.tolist()))


# Functions of one row: null if an argument is null.
_FUNCTIONS: list[tuple[Callable[..., Any], list[str], str]] = [
    (answers.parse_answer, ["varchar"], _ANSWER),
    (answers.parse_reply, ["varchar", "integer[]", "varchar"], _ANSWER),
    (protocols.read_request, ["varchar"], _REQUEST),
    (
        citations.parse_citations,
        ["varchar"],
        "struct(citation varchar, first_author varchar, year integer)[]",
    ),
    (mixture.mixture_quantiles_by_weight, [_LISTS, _LIST, _LIST], _LIST),
    (scoring.score_mixture, [_LISTS, "double"], _SCORE),
    (scoring.chi_square_tail, ["integer", "double"], "double"),
    (bootstrap.resample_places, [_LIST, _LIST, _LIST, "integer", "integer"], _LISTS),
    (exact_variance, [_LIST], "double"),
    (mixture.mixture_quantiles, [_LISTS, _LIST], _LIST),
    (normals.normal_mixture_quantiles, [_LIST, _LIST, _LIST], _LIST),
    (random_effects.reml, [_LIST, _LIST], _SUMMARY),
    (random_effects.bayes, [_LIST, _LIST, "boolean"], _SUMMARY),
    (bootstrap.resample_pairs, [_LIST, _LIST, "integer", "integer"], _LISTS),
    (
        bootstrap.resample_cells,
        [_LISTS, "double[][][]", "integer", "integer"],
        "struct(centers double[], widths double[])[]",
    ),
    (permutations.correlation_test, [_LIST, _LIST, "integer"], _SIGNIFICANCE),
    (permutations.block_correlation_test, [_LIST, _LIST, _LIST, "integer"], _SIGNIFICANCE),
    (permutations.median_difference_test, [_LIST, _LIST, "integer"], _SIGNIFICANCE),
]


def register(connection: duckdb.DuckDBPyConnection) -> None:
    """Make every UDF callable on a connection, under its Python name."""

    def create(name: str, batch: Callable[..., Any], parameters: list[str], result: str) -> None:
        connection.create_function(
            name,
            batch,
            [duckdb.sqltype(parameter) for parameter in parameters],
            duckdb.sqltype(result),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )

    for function, parameters, result in _FUNCTIONS:
        arrow_type = connection.sql(f"select null::{result}").to_arrow_table().schema[0].type
        create(
            function.__name__, _batched(function, len(parameters), arrow_type), parameters, result
        )
    # These two are called for every run, so they work on a whole batch.
    create("run_variance", _run_variances, [_LIST], "double")
    create("score_run", _score_runs, [_LIST, "double"], _SCORE)


def _score_runs(knots: pa.ChunkedArray, truths: pa.ChunkedArray) -> pa.Array:
    matrix = _numbers(knots.combine_chunks().flatten()).reshape(len(knots), 7)
    scores = scoring.score_runs(matrix, _numbers(truths.combine_chunks()))
    return pa.StructArray.from_arrays(scores, ["pit", "crps"])


def _run_variances(knots: pa.ChunkedArray) -> pa.Array:
    variances = np.full(len(knots), np.nan)
    complete = _numbers(knots.drop_null().combine_chunks().flatten())
    variances[knots.is_valid().to_numpy()] = mixture.run_variances(complete.reshape(-1, 7))
    return pa.array(variances, mask=np.isnan(variances))


def _batched(
    function: Callable[..., Any], arity: int, result_type: pa.DataType
) -> Callable[..., pa.Array]:
    def call(row: Sequence[Any]) -> Any:
        result = None if any(value is None for value in row) else function(*row)
        if isinstance(result, np.ndarray):
            return result.tolist()
        if not is_dataclass(result):
            return result
        return {name: vars(v) if is_dataclass(v) else v for name, v in vars(result).items()}

    def batch(*columns: pa.ChunkedArray) -> pa.Array:
        rows = zip(*(_rows(column.combine_chunks()) for column in columns), strict=True)
        return pa.array([call(row) for row in rows], result_type)

    # DuckDB counts a function's parameters, and would take *columns for one.
    parameters = [
        inspect.Parameter(f"x{i}", inspect.Parameter.POSITIONAL_ONLY) for i in range(arity)
    ]
    batch.__dict__["__signature__"] = inspect.Signature(parameters)
    return batch


def _rows(column: pa.Array) -> Any:
    """Split a column into rows. Lists of equally long lists become matrices."""
    if pa.types.is_floating(column.type):
        return _numbers(column)
    if not pa.types.is_list(column.type):
        return column.to_pylist()
    items = _rows(column.flatten())
    lengths = column.value_lengths().fill_null(0).to_numpy()
    if isinstance(items, np.ndarray) and len(set(lengths)) == 1 and lengths[0]:
        return items.reshape(len(column), lengths[0], *items.shape[1:])
    ends = np.cumsum(lengths)
    return [items[end - n : end] if n else None for end, n in zip(ends, lengths, strict=True)]


def _numbers(column: pa.Array) -> mixture.Floats:
    numbers: mixture.Floats = column.to_numpy(zero_copy_only=False)
    if not np.isfinite(numbers).all():
        raise ValueError("a list holds a null or a number that is not finite")
    return numbers


class Plugin(BasePlugin):
    """Gives dbt's connection the UDFs."""

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        register(conn)
