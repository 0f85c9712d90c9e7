select
    runs.arm,
    runs.model_id,
    runs.quantity_id,
    runs.run_index,
    runs.is_usable,
    parsed.parse_status,
    parsed.failure_class as unusable_reason,
    runs.point,
    runs.knots[2] as p05,
    runs.knots[3] as p25,
    runs.knots[4] as p50,
    runs.knots[5] as p75,
    runs.knots[6] as p95,
    runs.knots,
    parsed.stated_point,
    parsed.written_quantiles,
    parsed.is_reordered,
    parsed.is_coerced,
    parsed.is_misrecorded,
    runs.n_attempts,
    parsed.served_model,
    parsed.prompt_hash,
    attempts.response_text,
    parsed.asked_at,
    parsed.origin
from {{ ref('stg_raw__attempts') }} as attempts
inner join {{ ref('int_runs_read') }} as runs using (attempt_id)
inner join {{ ref('int_attempts_parsed') }} as parsed using (attempt_id)
where runs.is_chosen
