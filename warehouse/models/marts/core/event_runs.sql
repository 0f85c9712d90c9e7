with runs as (
    {{ runs_by_option() }}
)

select
    runs.arm,
    runs.model_id,
    runs.quantity_id,
    runs.run_index,
    runs.is_usable,
    parsed.parse_status,
    parsed.failure_class as unusable_reason,
    runs.probability,
    parsed.is_coerced,
    runs.n_attempts,
    runs.served_model,
    parsed.prompt_hash,
    attempts.response_text,
    parsed.asked_at,
    runs.is_after_resolution,
    parsed.origin,
    runs.option,
    runs.option_order,
    runs.persona_id,
    parsed.is_rescaled,
    attempts.earlier_turns
from {{ ref('stg_raw__attempts') }} as attempts
inner join runs using (attempt_id)
inner join {{ ref('int_attempts_parsed') }} as parsed using (attempt_id)
