-- The scale on which a quantity is pooled, and the yardstick that makes its results unit-free.
with answers as (
    select
        quantity_id,
        if(is_readable, levels, {{ standard_levels() }}) as levels,
        list_sort(if(is_readable, written_quantiles, recorded_quantiles)) as quantiles
    from {{ ref('int_attempts_parsed') }}
    -- An archive may hold numbers without the text that they were read from.
    where is_readable or (written_quantiles is null and len(recorded_quantiles) = 5)
),

bounded as (
    select
        quantity_id,
        scale,
        {{ low_bound() }} as low_bound,
        if(scale = 'log', null, upper_support) as high_bound
    from {{ ref('stg_registry__quantities') }}
),

stated as (
    select
        quantity_id,
        unnest(quantiles) as x
    from answers
),

located as (
    select
        *,
        coalesce(x > low_bound, true) and coalesce(x < high_bound, true) as is_inside
    from stated
    inner join bounded using (quantity_id)
),

extremes as (
    select
        quantity_id,
        min(x) filter (where is_inside) as least_inside,
        max(x) filter (where is_inside) as most_inside,
        bool_or(x = low_bound) as is_on_lower,
        bool_or(x = high_bound) as is_on_upper
    from located
    group by quantity_id
),

-- A value on a bound is held halfway between the bound and the nearest answer inside.
held as (
    select
        bounded.*,
        is_on_lower,
        is_on_upper,
        least_inside is not null as has_interior,
        low_bound + (least_inside - low_bound) / 2 as lowest,
        high_bound - (high_bound - most_inside) / 2 as highest,
        if(has_interior, scale, 'linear') as working_scale,
        { 'scale': working_scale, 'lower': low_bound, 'upper': high_bound } as mapping
    from bounded
    left join extremes using (quantity_id)
),

framed as (
    select
        quantity_id,
        has_interior,
        lowest,
        highest,
        working_scale != 'linear' as is_mapped,
        {
            'scale': working_scale,
            'lower': if(is_mapped, low_bound, null),
            'upper': if(is_mapped, high_bound, null),
            'lower_floor': if(
                is_mapped and is_on_lower, {{ to_working('lowest', 'mapping') }}, null
            ),
            'upper_floor': if(
                is_mapped and is_on_upper, {{ to_working('highest', 'mapping') }}, null
            )
        } as frame
    from held
),

shared as (
    select
        quantity_id,
        {{ shared_levels('levels') }} as common_levels,
        {{ width_levels('common_levels') }} as width_levels
    from answers
    group by quantity_id
),

measured as (
    select
        quantity_id,
        width_levels,
        coalesce(
            median(nullif({{ width_between('t', 'levels', 'width_levels') }}, 0)),
            nullif(max(t[-1]) - min(t[1]), 0),
            if(any_value(is_mapped), null, nullif(max(abs(t[1])), 0))
        ) as yardstick
    from (
        select
            *,
            list_transform(quantiles, lambda x: {{ held_to_working('x') }}) as t
        from answers
        inner join framed using (quantity_id)
        inner join shared using (quantity_id)
    )
    group by quantity_id, width_levels
)

select
    framed.* exclude (is_mapped),
    quantities.scale,
    quantities.lower_support,
    quantities.upper_support,
    measured.width_levels,
    coalesce(measured.yardstick, 1) as yardstick
from framed
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
left join measured using (quantity_id)
