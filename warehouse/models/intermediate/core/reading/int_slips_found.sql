-- Runs that can be read, and yet are no belief about the quantity in its unit.
with runs as (
    select
        arm,
        model_id,
        quantity_id,
        attempt_id,
        persona_id,
        {{ is_point('levels') }} as is_point,
        quantiles[1] as lowest,
        quantiles[-1] as highest,
        coalesce({{ stated_at('quantiles', 'levels', 50) }}, list_median(quantiles)) as point,
        greatest(lowest, -highest, 0) as near,
        greatest(-lowest, highest) as far
    from {{ ref('int_slots_filled') }}
    where is_readable and not is_event
),

usual as (
    select
        quantity_id,
        median(lowest) as usual_low,
        median(highest) as usual_high
    from runs
    where lowest < highest or is_point
    group by quantity_id
),

coded as (
    select *
    from runs
    left join usual using (quantity_id)
    where
        -- A survey's usual codes, at every level and far from the intervals that others gave.
        -- A point of 99 or -1 may well be meant.
        (
            lowest = highest and not is_point
            and regexp_full_match(lowest::varchar, '(-[1789]|-?(9+[789]|88+|77+))\.0')
            and coalesce(lowest not between usual_low and usual_high, lowest < 0)
        )
        -- Or at some levels, of a quantity that others keep above zero.
        or (regexp_full_match(lowest::varchar, '-99+\.0') and usual_low >= 0)
),

-- A run is judged by its own model's repeats alone. One that differs from others may be right,
-- and personas are others.
repeats as (
    select * from runs
    anti join coded using (attempt_id)
    where lowest < highest and persona_id is null
),

cells as (
    select
        arm,
        model_id,
        quantity_id,
        median(abs(point)) as usual_size,
        median(near) as usual_near,
        median(far) as usual_far
    from repeats
    group by all
    having count(*) >= 3
)

select
    attempt_id,
    'no_answer_code' as slip,
    format('It has {:.12g}, which is a code for no answer.', lowest) as detail
from coded
union all
select
    attempt_id,
    'unit_slip' as slip,
    format(
        'Its median is {:.4g}, where that of its repeats is about {:.4g} in size.',
        point, usual_size
    ) as detail
from repeats
inner join cells using (arm, model_id, quantity_id)
where
    (abs(point) > 50 * usual_size and near > 5 * usual_far)
    or (abs(point) < usual_size / 50 and point != 0 and far < usual_near / 5)
