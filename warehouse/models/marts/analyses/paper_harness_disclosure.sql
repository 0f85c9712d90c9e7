with models as (
    select
        *,
        starts_with(litellm_model, 'openrouter/') as is_via_openrouter
    from {{ ref('stg_registry__models') }}
    where litellm_model is not null
)

select
    model_id,
    model_name,
    model_order,
    coalesce(provider_path, if(is_via_openrouter, 'LiteLLM via OpenRouter', 'LiteLLM'))
        as provider_path,
    case
        when mechanism = 'json_schema' then 'strict JSON schema'
        when mechanism = 'function_call' then 'forced function call'
        when is_via_openrouter then 'forced JSON object (schema validated locally)'
        else 'forced JSON object'
    end as mechanism_label,
    concat(max_tokens, ' (' || max_tokens_note || ')') as budget_label,
    concat(
        coalesce('temperature ' || temperature, 'none accepted (provider default)'),
        ', batched n <= ' || nullif(samples_per_request, 1)
    ) as sampling_label,
    coalesce(reasoning_effort || ' effort', reasoning_note, 'provider default') as reasoning_label,
    regexp_replace(litellm_model, '^(openai|anthropic|gemini)/', '') as api_identifier,
    case
        when regexp_matches(litellm_model, '20\d\d-?\d\d-?\d\d$') then 'dated snapshot'
        when contains(litellm_model, 'preview') then 'preview alias'
        else 'alias'
    end as identifier_type
from models
