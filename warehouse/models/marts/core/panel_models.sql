select
    model_id,
    model_name,
    model_order,
    organization,
    country,
    wave,
    is_frontier,
    predecessor_id,
    litellm_model,
    mechanism,
    max_tokens,
    temperature,
    reasoning_effort,
    samples_per_request
from {{ ref('stg_registry__models') }}
