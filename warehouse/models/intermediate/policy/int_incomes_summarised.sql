select
    source as income_source,
    threshold_usd,
    tail_mean_usd,
    income_p10_usd,
    income_p50_usd,
    income_p90_usd,
    gini,
    demogrant_usd / demogrant_rate as mean_income_usd,
    tail_mean_usd / (tail_mean_usd - threshold_usd) as pareto_a
from {{ ref('published_incomes') }}
