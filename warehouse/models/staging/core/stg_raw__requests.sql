{% set fields = {
    'prompt_tokens': 'bigint', 'completion_tokens': 'bigint', 'estimated_total_cost_usd': 'double',
    'usage': {'cost': 'double'}, 'is_refused': 'boolean',
    'web_search_call_count': 'integer', 'code_interpreter_call_count': 'integer'
} %}

with unpacked as (
    select
        requests.*,
        {{ unpack_json('requests.record', fields) }} as fields
    from {{ source('raw', 'requests') }} as requests
    semi join {{ source('raw', 'active_imports') }} using (import_id)
)

select
    (import_id::bigint << 32) + line_number as request_key,
    line_hash,
    arm,
    model_id,
    quantity_id,
    fields.prompt_tokens as n_prompt_tokens,
    fields.completion_tokens as n_completion_tokens,
    fields.estimated_total_cost_usd as estimated_cost_usd,
    fields.usage.cost as provider_cost_usd,
    coalesce(fields.is_refused, false) as is_refused,
    coalesce(fields.web_search_call_count, 0) as n_web_calls,
    coalesce(fields.code_interpreter_call_count, 0) as n_code_calls
from unpacked
