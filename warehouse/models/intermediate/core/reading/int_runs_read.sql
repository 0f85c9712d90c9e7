-- Where a reading decides a run's numbers, and which attempt fills a slot: the first usable one.
with candidates as (
    select
        attempts.*,
        specifications.spec_id,
        specifications.is_chosen,
        specifications.has_paper_conventions,
        specifications.uses_recorded_numbers
        and attempts.is_recorded_as_parsed is not null as is_as_recorded,
        attempts.is_answered and if(
            is_as_recorded,
            attempts.is_recorded_as_parsed and attempts.recorded_point is not null,
            attempts.written_quantiles is not null
        ) as is_usable,
        case
            when not is_usable then null
            when not is_as_recorded then attempts.written_quantiles
            when len(attempts.recorded_quantiles) = 5 then attempts.recorded_quantiles
        end as given_quantiles
    from {{ ref('int_attempts_parsed') }} as attempts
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
        arm,
        model_id,
        quantity_id,
        run_index,
        attempt_id,
        is_usable,
        {{ in_order('given_quantiles') }} as quantiles,
        if(is_usable and is_as_recorded, recorded_point, quantiles[3]) as point,
        count(*) over slot as n_attempts
    from candidates
    window slot as (partition by spec_id, arm, model_id, quantity_id, run_index)
    qualify row_number() over (slot order by is_usable desc, is_answered desc, attempt_id asc) = 1
)

select
    filled.* exclude (quantiles),
    {{ run_knots('quantiles', 'quantities.lower_support', 'quantities.upper_support') }} as knots
from filled
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
