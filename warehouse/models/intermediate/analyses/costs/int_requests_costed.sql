with priced as (
    select
        requests.*,
        specifications.spec_id,
        specifications.is_chosen,
        specifications.has_paper_conventions,
        -- The paper passes over the cost that OpenRouter reports.
        coalesce(
            requests.estimated_cost_usd,
            if(specifications.has_paper_conventions, null, requests.provider_cost_usd)
        ) as request_cost_usd
    from {{ ref('stg_raw__requests') }} as requests
    cross join {{ ref('int_specifications_chosen') }} as specifications
    where specifications.is_reading
)

select
    spec_id,
    is_chosen,
    has_paper_conventions,
    arm,
    model_id,
    quantity_id,
    count(*) as n_requests,
    sum(n_prompt_tokens)::bigint as n_prompt_tokens,
    sum(n_completion_tokens)::bigint as n_completion_tokens,
    -- A request that the provider turned away is not billed, so its missing cost is no gap.
    count(*) filter (where request_cost_usd is null and not is_refused) as n_unpriced_requests,
    fsum(request_cost_usd order by request_cost_usd) as known_cost_usd,
    fsum(provider_cost_usd order by provider_cost_usd) filter (where request_cost_usd is null)
        as left_out_cost_usd,
    if(has_paper_conventions or n_unpriced_requests = 0, known_cost_usd, null) as cost_usd
from priced
group by spec_id, is_chosen, has_paper_conventions, arm, model_id, quantity_id
