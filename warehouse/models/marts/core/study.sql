{{ config(post_hook='{{ store_macros() }}') }}

{% set seeds = [
    'settings', 'sets', 'scores', 'predictors', 'tax_scenarios', 'flat_tax_rates',
    'published_incomes', 'claims', 'literature', 'specifications'
] %}

with lines as (
    select line_hash from {{ ref('stg_raw__attempts') }}
    union all
    select line_hash from {{ ref('stg_raw__requests') }}
),

-- A sum ignores the order of the raw lines, and where they were read from.
digests (digest) as (
    select coalesce(sum(('0x' || left(line_hash, 16))::ubigint), 0)::varchar from lines
    union all
    select any_value(file_hash) from {{ ref('stg_raw__tax_units') }}
    {% for name in ['stg_registry__models', 'stg_registry__quantities', 'stg_registry__arms'] %}
        union all
        select md5(list_sort(list({{ name }}))::varchar) from {{ ref(name) }}
    {% endfor %}
    {% for name in seeds %}
        union all
        select md5(list({{ name }} order by rowid)::varchar) from {{ ref(name) }}
    {% endfor %}
),

sizes as (
    select
        count(distinct model_id) as n_models,
        count(distinct quantity_id) as n_quantities,
        coalesce(sum(n_runs), 0)::bigint as n_runs
    from {{ ref('int_cells_counted') }}
    where is_chosen
)

select
    settings.title,
    specifications.spec_id as reading,
    settings.is_synthetic,
    sizes.n_models,
    sizes.n_quantities,
    sizes.n_runs,
    incomes.income_source,
    incomes.threshold_usd,
    incomes.tail_mean_usd,
    incomes.pareto_a,
    (select any_value(score_release) from {{ ref('int_scores_selected') }}) as score_release,
    (select left(sha256(string_agg(digest, '' order by digest)), 16) from digests) as fingerprint
from {{ ref('settings') }} as settings
cross join {{ ref('int_specifications_chosen') }} as specifications
cross join {{ ref('int_incomes_summarised') }} as incomes
cross join sizes
where specifications.is_chosen
