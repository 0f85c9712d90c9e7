{{ config(meta={'is_sliced': true}) }}

-- A forecast is one run, or a cell's mixture (which has no run index).
with runs as (
    select
        runs.*,
        quantities.true_value
    from {{ ref('int_runs_read') }} as runs
    inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
    where
        runs.is_chosen and runs.knots is not null and quantities.true_value is not null
        and {{ in_slice('quantity_id') }}
),

cells as (
    select
        arm,
        model_id,
        quantity_id,
        true_value,
        list(knots order by run_index) as cell_knots
    from runs
    group by arm, model_id, quantity_id, true_value
),

scored as materialized (
    select
        *,
        mixture_quantiles(cell_knots, [0.05, 0.25, 0.5, 0.75, 0.95]) as quantiles,
        score_mixture(cell_knots, true_value) as score
    from cells
    union all by name
    select
        arm,
        model_id,
        quantity_id,
        run_index,
        true_value,
        knots[2:6] as quantiles,
        score_run(knots, true_value) as score
    from runs
),

losses as (
    select
        * exclude (score),
        score.pit,
        score.crps,
        {{ covers('quantiles', 'true_value', 50) }} as is_covered_50,
        {{ covers('quantiles', 'true_value', 90) }} as is_covered_90,
        {{ pinball_loss('quantiles', 'true_value') }} as pinball_loss,
        2 * pinball_loss as wis
    from scored
)

select
    *,
    -- Dividing by the panel's mean on the same question removes the question's unit.
    wis / nullif(avg(if(run_index is null, wis, null)) over question, 0) as relative_wis,
    crps / nullif(avg(if(run_index is null, crps, null)) over question, 0) as relative_crps
from losses
window question as (partition by arm, quantity_id)
