-- The scale on which a quantity is pooled, and the yardstick that makes its results unit-free. Only
-- its base runs set them, so that later answers change no result. Those are of its first answered
-- round. They are no benchmark's, and were given before the truth was known, unless no others were.
with answers as (
    select
        quantity_id,
        slots.levels,
        quantiles
    from {{ ref('int_slots_filled') }} as slots
    inner join {{ ref('int_arms_listed') }} using (arm)
    anti join {{ ref('int_slips_found') }} using (attempt_id)
    where is_readable and not is_event
    qualify
        rank()
            over (partition by quantity_id order by is_benchmark, is_after_resolution, round_order)
        = 1
),

held as (
    {{ frames_of('answers') }}
),

usual as (
    select
        quantity_id,
        {{ usual_levels('levels') }} as most_stated,
        coalesce({{ width_levels('most_stated') }}, {{ central(90) }}) as width_levels
    from answers
    where not {{ is_point('levels') }}
    group by quantity_id
),

widths as (
    select
        *,
        list_transform(quantiles, lambda x: {{ held_to_working('x') }}) as t,
        {{ run_width('t', 'levels', 'width_levels') }} as width
    from answers
    inner join held using (quantity_id)
    inner join usual using (quantity_id)
    where not {{ is_point('levels') }}
),

measured as (
    select
        quantity_id,
        width_levels,
        coalesce(
            median(nullif(width, 0)),
            nullif(max(t[-1]) - min(t[1]), 0),
            if(any_value(is_mapped), null, nullif(max(abs(t[1])), 0))
        ) as yardstick
    from widths
    group by quantity_id, width_levels
),

scattered as (
    {{ yardsticks_of_points('(from answers anti join measured using (quantity_id)) as points') }}
)

select
    quantity_id,
    held.has_interior,
    held.lowest,
    held.highest,
    held.frame,
    quantities.scale,
    quantities.lower_support,
    quantities.upper_support,
    coalesce(measured.width_levels, {{ central(90) }}) as width_levels,
    coalesce(measured.yardstick, scattered.yardstick, 1) as yardstick,
    scattered.shared_by
from held
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
left join measured using (quantity_id)
left join scattered using (quantity_id)
