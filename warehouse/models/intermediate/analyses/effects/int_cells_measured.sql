-- Each run gives two outcomes without a unit. Both are clipped, so that no wild run decides a mean.
with runs as (
    select
        runs.arm,
        runs.model_id,
        runs.quantity_id,
        attempts.served_model,
        scaled.yardstick,
        scaled.width_levels,
        {{ read_at('runs.knots', 'runs.levels', 50) }} as run_median,
        (run_median - median(run_median) over (partition by runs.quantity_id)) / scaled.yardstick
            as position,
        {{ width_between('runs.knots[2:]', 'runs.levels', 'scaled.width_levels') }}
        / scaled.yardstick as width
    from {{ ref('int_runs_read') }} as runs
    inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
    inner join {{ ref('int_attempts_parsed') }} as attempts using (attempt_id)
    where runs.is_chosen and runs.knots is not null
),

outcomes as (
    select
        *,
        if(width is null, null, least(greatest(width, 0.01), 100)) as clipped_width,
        unnest(['position', 'spread']) as outcome,
        unnest([least(greatest(position, -5), 5), ln(clipped_width)]) as y,
        unnest([abs(position) > 5, width != clipped_width]) as is_clipped
    from runs
),

cells as (
    select
        arm,
        model_id,
        quantity_id,
        outcome,
        yardstick,
        count(*) as n_runs,
        count(*) filter (where is_clipped) as n_clipped_runs,
        avg(y) as mean_y,
        if(var_pop(y) < 1e-20, 0, var_pop(y)) * count(*) as sum_of_squares,
        avg(clipped_width ** 2) / {{ normal_span('any_value(width_levels)') }} ** 2
            as stated_variance,
        string_agg(distinct served_model, ' and ' order by served_model) as served_models
    from outcomes
    where y is not null
    group by arm, model_id, quantity_id, outcome, yardstick
)

select
    *,
    -- A cell of identical runs is not noiseless, so each borrows its model's usual variance.
    sum(sum_of_squares) over model / nullif(sum(n_runs - 1) over model, 0) as usual_variance
from cells
window model as (partition by model_id, outcome)
