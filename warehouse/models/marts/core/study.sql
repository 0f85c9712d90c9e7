{{ config(post_hook='{{ store_macros(pareto_a_in(this)) }}') }}

with sizes as (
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
    settings.fingerprint,
    settings.is_paper,
    specifications.has_two_readings,
    arms.arm as lead_arm,
    arms.round as lead_round
from {{ ref('settings') }} as settings
cross join {{ ref('int_specifications_chosen') }} as specifications
cross join {{ ref('int_incomes_summarised') }} as incomes
cross join sizes
cross join {{ ref('int_arms_listed') }} as arms
where specifications.is_chosen and arms.is_lead
