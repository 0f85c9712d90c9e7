-- A table, since it calls a UDF.
{{ config(materialized='table') }}

{% set fields = {
    'prompt_tokens': 'bigint', 'completion_tokens': 'bigint', 'estimated_total_cost_usd': 'double',
    'is_refused': 'boolean', 'failure_class': 'varchar', 'litellm_model': 'varchar',
    'served_model': 'varchar', 'served_by': 'varchar', 'usage': 'json',
    'web_search_call_count': 'integer', 'code_interpreter_call_count': 'integer'
} %}

with unpacked as (
    select
        requests.*,
        {{ unpack_json('requests.record', fields) }} as fields
    from ({{ under_present_ids(source('raw', 'requests')) }}) as requests
    semi join {{ source('raw', 'active_imports') }} using (import_id)
)

select
    {{ line_id() }} as request_key,
    arm,
    model_id,
    quantity_id,
    fields.prompt_tokens as n_prompt_tokens,
    fields.completion_tokens as n_completion_tokens,
    fields.estimated_total_cost_usd as estimated_cost_usd,
    parse_cost(fields.usage::varchar) as provider_cost_usd,
    fields.failure_class,
    coalesce(fields.served_model, fields.litellm_model) as served_model,
    fields.served_by,
    coalesce(fields.is_refused, false) as is_refused,
    coalesce(fields.web_search_call_count, 0) as n_web_calls,
    coalesce(fields.code_interpreter_call_count, 0) as n_code_calls
from unpacked
