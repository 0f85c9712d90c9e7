{{ config(pre_hook='drop table if exists {{ this }}; checkpoint') }}

-- Where a reading decides a run's numbers, and which attempt fills a slot: the first usable one.
with candidates as (
    select
        attempts.*,
        recordings.recorded_point,
        coalesce(recordings.is_misrecorded, false) as is_misrecorded,
        specifications.spec_id,
        specifications.is_chosen,
        specifications.has_paper_conventions,
        specifications.has_fixed_constants,
        specifications.uses_recorded_numbers
        and recordings.is_recorded_as_parsed is not null as is_as_recorded,
        attempts.is_answered and if(
            is_as_recorded,
            recordings.is_recorded_as_parsed and recordings.recorded_point is not null
            and not {{ is_off_the_scale(
                '(recordings.recorded_quantiles || [recordings.recorded_point])'
            ) }},
            attempts.is_readable
        ) as is_usable,
        case
            when not is_usable then null
            when not is_as_recorded then attempts.written_quantiles
            when len(recordings.recorded_quantiles) = 5 then recordings.recorded_quantiles
        end as given_quantiles
    from {{ ref('int_attempts_parsed') }} as attempts
    inner join {{ ref('int_quantities_scaled') }} using (quantity_id)
    left join {{ ref('int_recordings_compared') }} as recordings using (attempt_id)
    cross join {{ ref('int_specifications_chosen') }} as specifications
    where
        attempts.run_index is not null and specifications.spec_id = specifications.runs_spec_id
        and (specifications.is_reading or attempts.arm = specifications.lead_arm)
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
        is_misrecorded,
        if(
            has_paper_conventions,
            {{ running_maximum('given_quantiles') }},
            list_sort(given_quantiles)
        ) as quantiles,
        if(quantiles is null, null, if(is_as_recorded, {{ standard_levels() }}, levels)) as levels,
        if(is_usable and is_as_recorded, recorded_point, null) as recorded_point
    from candidates
    {{ filling_each_slot('spec_id,') }}
),

-- On the linear scale, numbers that were recorded apart from the text may be misread, and have no
-- say in how near to a bound a value is held.
mapped as (
    {{ on_working_scale(
        'filled', "if(frame.scale = 'linear' and recorded_point is not null, null, quantiles)"
    ) }}
),

-- Knots are on the working scale. Only a linear one has tails that run to the bounds.
shaped as (
    select
        *,
        if(frame.scale = 'linear', lower_support, null) as lower_end,
        if(frame.scale = 'linear', upper_support, null) as upper_end,
        list_transform(
            {{ paper_knots('t', 'lower_end', 'upper_end') }},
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
    is_misrecorded,
    levels,
    knots,
    coalesce({{ held_to_working('recorded_point') }}, {{ read_at('knots', 'levels', 50) }})
        as working_point,
    lowest,
    highest,
    if(is_chosen, quantiles, null) as quantiles,
    coalesce(recorded_point, {{ median_of('shaped.quantiles') }}) as point
from shaped
