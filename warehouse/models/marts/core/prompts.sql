with firsts as (
    select
        prompt_hash,
        any_value(record) as record
    from {{ source('raw', 'responses') }}
    semi join {{ source('raw', 'active_imports') }} using (import_id)
    where prompt_hash is not null
    group by prompt_hash
)

select
    prompt_hash,
    ({{ unpack_json('record', {'prompt': 'varchar'}) }}).prompt as prompt_text
from firsts
