select
    prompt_hash,
    prompt_text
from {{ ref('stg_raw__prompts') }}
