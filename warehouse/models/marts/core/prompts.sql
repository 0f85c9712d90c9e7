select
    prompt_hash,
    any_value(prompt) as prompt_text
from {{ ref('stg_raw__attempts') }}
where prompt_hash is not null
group by prompt_hash
