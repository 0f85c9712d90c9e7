with runs as (
    select
        runs.*,
        parsed.is_misrecorded,
        parsed.recorded_point,
        parsed.recorded_quantiles,
        parsed.written_quantiles
    from {{ ref('int_runs_read') }} as runs
    inner join {{ ref('int_attempts_parsed') }} as parsed using (attempt_id)
    where runs.is_chosen
)

select
    'misrecorded_run' as issue,
    arm,
    model_id,
    quantity_id,
    run_index,
    format(
        'Recorded as {} with point {}, while the text gives {}.',
        coalesce(recorded_quantiles::varchar, '[]'),
        coalesce(recorded_point::varchar, 'none'),
        coalesce(written_quantiles::varchar, 'no five quantiles')
    ) as detail
from runs
where is_misrecorded
union all
select
    'outside_support' as issue,
    runs.arm,
    runs.model_id,
    runs.quantity_id,
    runs.run_index,
    format(
        'The answer runs from {} to {}, and the support from {} to {}.',
        least(runs.point, runs.knots[2]),
        greatest(runs.point, runs.knots[6]),
        coalesce(quantities.lower_support, '-inf'),
        coalesce(quantities.upper_support, 'inf')
    ) as detail
from runs
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
where
    least(runs.point, runs.knots[2]) < quantities.lower_support
    or greatest(runs.point, runs.knots[6]) > quantities.upper_support
