with filled as (
    select
        arm,
        model_id,
        quantity_id,
        run_index,
        persona_id,
        attempt_id,
        is_readable and slip is null as is_usable,
        slip,
        is_benchmark,
        is_forecast,
        is_after_resolution,
        served_model,
        if(is_usable, slots.quantiles, null) as quantiles,
        if(is_usable, slots.levels, null) as levels,
        n_attempts
    from {{ ref('int_slots_filled') }} as slots
    left join {{ ref('int_slips_found') }} using (attempt_id)
    where not is_event
),

mapped as (
    {{ on_working_scale('filled') }}
),

-- A tail is one even stretch, with the mean of the normal tail through the two outermost quantiles
-- on its side. So its length is a multiple of the gap between those, which their levels decide.
multiples as materialized (
    select
        levels,
        {{ tail_in_gaps('1e6 - levels[1]', '1e6 - levels[2]') }} as lower_gaps,
        {{ tail_in_gaps('levels[-1]', 'levels[-2]') }} as upper_gaps
    from (select distinct levels from filled) as stated
),

-- Beside a gap of zero, a tail is a quarter of the run's range. A bound only cuts a tail short.
tailed as (
    select
        *,
        (t[-1] - t[1]) / 4 as quarter,
        greatest(
            t[1] - coalesce(lower_gaps * nullif(t[2] - t[1], 0), quarter),
            if(frame.scale = 'linear', lower_support, frame.lower_floor)
        ) as lower_end,
        least(
            t[-1] + coalesce(upper_gaps * nullif(t[-1] - t[-2], 0), quarter),
            if(frame.scale = 'linear', upper_support, frame.upper_floor)
        ) as upper_end
    from mapped
    left join multiples using (levels)
),

shaped as (
    select
        *,
        {{ between_ends('t', 'lower_end', 'upper_end') }} as knots
    from tailed
)

select
    arm,
    model_id,
    quantity_id,
    run_index,
    persona_id,
    attempt_id,
    is_usable,
    slip,
    is_benchmark,
    is_forecast,
    is_after_resolution,
    served_model,
    n_attempts,
    levels,
    {{ is_point('levels') }} as is_point,
    quantiles,
    knots,
    {{ read_at('knots', 'levels', 50) }} as working_point,
    {{ median_of('quantiles') }} as point
from shaped
