{# DuckDB macros that are stored in the database, and work there without Python.

   `list_transform([value], lambda name: ...)[1]` gives a value a name. A subquery would be plainer,
   but could not take an aggregate such as list(knots) as its argument. What is stored, here and in
   views, avoids if(): DuckDB 2 saves it as a function that the 1.4 shell lacks. #}
{% macro store_macros() %}
{% set cumulative = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1] %}

{% for name, below in [('_run_cdf', '<'), ('_run_cdf_before', '<=')] %}
create or replace macro {{ name }}(k, x) as case
    when x {{ below }} k[1] then 0::double
    {% for i in range(1, 7) %}
    when x {{ below }} k[{{ i + 1 }}] then {{ cumulative[i - 1] }}::double
        + {{ (cumulative[i] - cumulative[i - 1]) | round(2) }}::double
        * (x - k[{{ i }}]) / (k[{{ i + 1 }}] - k[{{ i }}])
    {% endfor %}
    when x is not null then 1::double
end;
comment on macro {{ name }} is 'Internal: the chance that one run gives to values {{ "up to" if below == "<" else "below" }} x.';
{% endfor %}

create or replace macro _weighted_runs(knots, weights) as case
    when len(knots) = 0 or not list_bool_and(list_transform(
        knots,
        lambda _k: coalesce(len(list_filter(_k, lambda _x: isfinite(_x))) = 7 and len(_k) = 7, false)
    )) then null
    when weights is null then list_transform(knots, lambda _k: {'k': _k::double[], 'w': 1::double})
    when
        len(weights) != len(knots) or list_sum(weights::double[]) <= 0
        or len(list_filter(weights::double[], lambda _w: _w >= 0 and isfinite(_w))) != len(knots)
        then error('Give one weight per run: none null or negative, and not all zero.')
    else list_transform(
        list_zip(knots, weights::double[]), lambda _z: {'k': _z[1]::double[], 'w': _z[2]}
    )
end;
comment on macro _weighted_runs is 'Internal: pairs runs with weights; null if a knot is missing.';

create or replace macro pooled_cdf(knots, x, weights := null) as list_transform(
    [_weighted_runs(knots, weights)], lambda _runs: {{ _average('_run_cdf(_r.k, x)') }}
)[1];
comment on macro pooled_cdf is 'The pooled chance of a value up to x: pooled_cdf(list(knots), x [, list(weight)]).';

create or replace macro pooled_mean(knots, weights := null) as list_transform(
    [_weighted_runs(knots, weights)],
    lambda _runs: {{ _average(
        'list_dot_product(_r.k, [0.025, 0.125, 0.225, 0.25, 0.225, 0.125, 0.025]::double[])'
    ) }}
)[1];
comment on macro pooled_mean is 'The mean of the mixture, tails included: pooled_mean(list(knots) [, list(weight)]).';

{# Search the sorted knots for the last one at which the CDF is short of p, and then follow the
   straight line to the next. #}
create or replace macro pooled_quantile(knots, p, weights := null) as list_transform(
    [_weighted_runs(knots, weights)],
    lambda _runs: list_transform(
        [list_sort(list_distinct(flatten([_r.k for _r in _runs if _r.w > 0])))],
        lambda _grid: list_transform(
            [list_reduce(
                [1::bigint << _i for _i in range(log2(len(_grid))::bigint, -1, -1)],
                lambda _at, _step: _at + _step * (
                    _at + _step < len(_grid)
                    and {{ _average('_run_cdf(_r.k, _grid[_at + _step])') }} < p - 1e-12
                )::bigint,
                0::bigint
            )],
            lambda _at: case
                when p is null or _runs is null then null
                when p not between 0 and 1 then error('p should be between 0 and 1.')
                when _at = 0 or {{ _average('_run_cdf_before(_r.k, _grid[_at + 1])') }} <= p + 1e-12
                    then _grid[_at + 1]
                else _grid[_at] + (_grid[_at + 1] - _grid[_at])
                    * (p - {{ _average('_run_cdf(_r.k, _grid[_at])') }})
                    / {{ _average('(_run_cdf_before(_r.k, _grid[_at + 1]) - _run_cdf(_r.k, _grid[_at]))') }}
            end
        )[1]
    )[1]
)[1];
comment on macro pooled_quantile is 'The exact quantile of a mixture of runs: pooled_quantile(list(knots), p [, list(weight)]).';

create or replace macro top_rate(eti, pareto_a := null, gamma := 1) as case when eti is not null then
    {{ saez_rate('eti', 'coalesce(pareto_a, (select study.pareto_a from study))', 'gamma') }}
end;
comment on macro top_rate is 'The Saez top rate at an elasticity: top_rate(eti [, pareto_a [, gamma]]). The Pareto parameter defaults to the one in the table study.';

create or replace macro pooled_top_rate(knots, p, weights := null) as top_rate(
    pooled_quantile([{{ tail_from_zero('_k') }} for _k in knots], 1 - p, weights)
);
comment on macro pooled_top_rate is 'A quantile of the top rate, as in Table 4: pooled_top_rate(list(knots), p [, list(weight)]).';
{% endmacro %}

{% macro _average(value) -%}
    (list_sum([_r.w * {{ value }} for _r in _runs]) / list_sum([_r.w for _r in _runs]))
{%- endmacro %}
