-- Where a reading decides a run's numbers, and which attempt fills a slot: the first usable one.
with candidates as (
    select
        attempts.*,
        specifications.spec_id,
        specifications.is_chosen,
        specifications.has_paper_conventions,
        specifications.has_fixed_constants,
        specifications.uses_recorded_numbers
        and attempts.is_recorded_as_parsed is not null as is_as_recorded,
        attempts.is_answered and if(
            is_as_recorded,
            attempts.is_recorded_as_parsed and attempts.recorded_point is not null
            and not {{ is_off_the_scale(
                '(attempts.recorded_quantiles || [attempts.recorded_point])'
            ) }},
            attempts.is_readable
        ) as is_usable,
        case
            when not is_usable then null
            when not is_as_recorded then attempts.written_quantiles
            when len(attempts.recorded_quantiles) = 5 then attempts.recorded_quantiles
        end as given_quantiles
    from {{ ref('int_attempts_parsed') }} as attempts
    inner join {{ ref('int_quantities_scaled') }} using (quantity_id)
    cross join {{ ref('int_specifications_chosen') }} as specifications
    where
        attempts.run_index is not null and specifications.spec_id = specifications.runs_spec_id
        and (specifications.is_reading or attempts.arm = {{ lead_arm() }})
),

filled as (
    select
        spec_id,
        is_chosen,
        has_paper_conventions,
        has_fixed_constants,
        arm,
        model_id,
        quantity_id,
        run_index,
        attempt_id,
        is_usable,
        is_after_resolution,
        {{ in_order('given_quantiles') }} as quantiles,
        if(quantiles is null, null, if(is_as_recorded, {{ standard_levels() }}, levels)) as levels,
        if(is_usable and is_as_recorded, recorded_point, null) as recorded_point,
        count(*) over slot as n_attempts
    from candidates
    window slot as (partition by spec_id, arm, model_id, quantity_id, run_index)
    qualify row_number() over (slot order by is_usable desc, is_answered desc, attempt_id asc) = 1
),

-- A later run may come nearer to a bound than any base run did. Unless there is a floor, its own
-- values on that bound are then held nearer still, so that they stay in order. On the linear
-- scale, numbers that were recorded apart from the text may be misread, and have no say in that.
held as (
    select
        * exclude (lowest, highest),
        {{ low_bound() }} as low_bound,
        if(frame.scale = 'linear' and recorded_point is not null, null, quantiles) as stated,
        list_min(list_filter(stated, lambda x: x > low_bound)) as least_inside,
        list_max(list_filter(stated, lambda x: x < upper_support)) as most_inside,
        least(
            scaled.lowest,
            if(frame.lower_floor is null, {{ halfway('low_bound', 'least_inside') }}, null)
        ) as lowest,
        greatest(
            scaled.highest,
            if(frame.upper_floor is null, {{ halfway('upper_support', 'most_inside') }}, null)
        ) as highest
    from filled
    inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
),

-- A step of its own, since an alias is copied to wherever its select uses it.
mapped as (
    select
        *,
        list_transform(quantiles, lambda x: {{ held_to_working('x') }}) as t,
        if(frame.scale = 'linear', lower_support, null) as lower_end,
        if(frame.scale = 'linear', upper_support, null) as upper_end
    from held
),

-- Knots are on the working scale. Only a linear one has tails that run to the bounds.
shaped as (
    select
        *,
        list_transform(
            {{ run_knots('t', 'lower_end', 'upper_end') }},
            lambda x: least(greatest(x, frame.lower_floor), frame.upper_floor)
        ) as knots
    from mapped
)

select
    spec_id,
    is_chosen,
    has_paper_conventions,
    arm,
    model_id,
    quantity_id,
    run_index,
    attempt_id,
    is_usable,
    is_after_resolution,
    n_attempts,
    levels,
    knots,
    coalesce({{ held_to_working('recorded_point') }}, {{ read_at('knots', 'levels', 50) }})
        as working_point,
    lowest,
    highest,
    if(is_chosen, quantiles, null) as quantiles,
    coalesce(
        recorded_point,
        {{ stated_at('shaped.quantiles', 'levels', 50) }},
        {{ from_working('working_point') }}
    ) as point
from shaped
