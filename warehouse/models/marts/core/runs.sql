select
    runs.arm,
    runs.model_id,
    runs.quantity_id,
    runs.run_index,
    runs.is_usable,
    parsed.parse_status,
    coalesce(runs.slip, parsed.failure_class) as unusable_reason,
    runs.point,
    {% for percent in [5, 25, 50, 75, 95] %}
        coalesce(
            {{ stated_at('runs.quantiles', 'runs.levels', percent) }},
            list_transform(
                [if(is_point, null, {{ read_at('runs.knots', 'runs.levels', percent) }})],
                lambda t: {{ from_working('t') }}
            )[1]
        ) as p{{ '%02d' % percent }},
    {% endfor %}
    -- Seven knots imply the standard levels and a linear scale, so other runs have none.
    if(
        runs.levels != {{ standard_levels() }} or frame.scale != 'linear',
        runs.knots[:0],
        runs.knots
    ) as knots,
    parsed.stated_point,
    parsed.written_quantiles,
    parsed.is_reordered,
    parsed.is_coerced,
    runs.n_attempts,
    parsed.served_model,
    parsed.prompt_hash,
    attempts.response_text,
    parsed.asked_at,
    runs.is_after_resolution,
    parsed.origin,
    {{ as_fractions('runs.levels') }} as levels,
    runs.quantiles,
    runs.working_point,
    runs.persona_id,
    not is_point and not list_has_all(runs.levels, {{ standard_levels() }}) as is_interpolated,
    coalesce(
        (frame.scale != 'count' and runs.quantiles[1] = frame['lower'])
        or (frame.scale = 'logit' and runs.quantiles[-1] = frame['upper']),
        false
    ) as is_on_bound,
    if(is_point, null, {{ belief('runs.knots', 'runs.levels') }}) as belief,
    attempts.earlier_turns
from {{ ref('stg_raw__attempts') }} as attempts
inner join {{ ref('int_runs_read') }} as runs using (attempt_id)
inner join {{ ref('int_attempts_parsed') }} as parsed using (attempt_id)
inner join {{ ref('int_quantities_scaled') }} as scaled on runs.quantity_id = scaled.quantity_id
