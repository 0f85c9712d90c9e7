{% set fields = {
    'raw_response': 'varchar', 'error': 'varchar', 'n_replaced': 'integer',
    'failure_class': 'varchar', 'error_class': 'varchar', 'served_model': 'varchar',
    'finish_reason': 'varchar', 'request_id': 'varchar', 'asked_at': 'varchar',
    'levels_ppm': ['integer'], 'template_hash': 'varchar', 'clarification': 'varchar',
    'is_text': 'boolean', 'traits': 'varchar',
    'earlier_turns': [{'prompt_text': 'varchar', 'response_text': 'varchar'}]
} %}

with stored as (
    select * from {{ source('raw', 'responses') }}
    union all by name
    select * from {{ source('raw', 'failed_attempts') }}
),

unpacked as (
    select
        lines.*,
        imports.origin,
        {{ unpack_json('lines.record', fields) }} as fields
    from ({{ under_present_ids('stored', with_personas=true) }}) as lines
    inner join {{ source('raw', 'active_imports') }} as imports using (import_id)
)

select
    {{ line_id() }} as attempt_id,
    import_id,
    origin,
    arm,
    model_id,
    quantity_id,
    is_model_registered,
    is_quantity_registered,
    is_persona_registered,
    run_index,
    persona_id,
    fields.traits,
    prompt_hash,
    fields.raw_response as response_text,
    fields.earlier_turns,
    fields.request_id,
    fields.template_hash,
    fields.clarification,
    fields.served_model,
    fields.finish_reason,
    fields.failure_class,
    try_cast(fields.asked_at as timestamp) as asked_at,
    coalesce(fields.levels_ppm, unpacked.levels_ppm, {{ standard_levels() }}) as levels,
    coalesce(fields.is_text, false) as is_text,
    coalesce(is_answered, false) as is_answered,
    coalesce(fields.n_replaced, 1) as n_attempts,
    coalesce(fields.error, fields.error_class) as error_text
from unpacked
