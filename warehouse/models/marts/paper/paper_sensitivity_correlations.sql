with ranks as (
    select
        *,
        -- A model of no stated lab is a lab of its own.
        dense_rank() over (order by organization, if(organization is null, model_id, '')) as lab
    from {{ ref('int_scores_ranked') }}
    where is_chosen and is_headline and outcome_id = 'eti'
),

tested as materialized (
    select
        analysis,
        subset,
        predictor_name,
        outcome_name,
        count(*) as n_models,
        count(distinct lab) as n_organizations,
        {{ correlation('score_rank', 'outcome_rank') }} as spearman_rho,
        block_correlation_test(
            list(score_rank order by model_order) filter (where analysis = 'all'),
            list(outcome_rank order by model_order),
            list(lab order by model_order),
            {{ var('permutation_seed') }}
        ) as test
    from ranks
    group by analysis, subset, predictor_name, outcome_name
)

select
    subset,
    predictor_name,
    outcome_name,
    n_models,
    n_organizations,
    spearman_rho,
    test.p_value,
    test.n_permutations,
    test.is_exact,
    if(analysis = 'all', 'organization_cluster_permutation', analysis) as analysis
from tested
