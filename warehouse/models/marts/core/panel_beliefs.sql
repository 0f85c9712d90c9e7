{{ config(meta={'is_sliced': true}) }}

-- The pool of all models, each counting equally however many usable runs it has.
with runs as (
    select
        *,
        1 / count(*) over (partition by model_id, quantity_id) as weight
    from {{ ref('int_runs_read') }}
    where
        is_chosen and arm = {{ lead_arm() }} and knots is not null
        and {{ in_slice('quantity_id') }}
),

pooled as materialized (
    select
        quantity_id,
        count(distinct model_id) as n_models,
        weighted_avg(working_point, weight) as working_center,
        pool_quantiles_by_weight(
            list(knots order by model_id, run_index),
            list(levels order by model_id, run_index),
            list(weight order by model_id, run_index),
            [percent / 100 for percent in range(1, 100)]
        ) as solved
    from runs
    group by quantity_id
),

mapped as (
    select
        pooled.*,
        {{ from_working('working_center') }} as center,
        list_transform(solved, lambda t: {{ from_working('t') }}) as percentiles
    from pooled
    inner join {{ ref('int_quantities_scaled') }} using (quantity_id)
)

select
    quantity_id,
    n_models,
    center,
    percentiles[5] as pooled_p05,
    percentiles[25] as pooled_p25,
    percentiles[50] as pooled_p50,
    percentiles[75] as pooled_p75,
    percentiles[95] as pooled_p95,
    percentiles
from mapped
