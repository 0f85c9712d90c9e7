-- The tables' names for the outcomes are too terse for a sentence.
{% set outcome %}
    case outcome_kind
        when 'magnitude' then 'size of answers on ' || outcome_set_name
        when 'width_rank' then 'width of intervals'
        when 'between_share' then 'largest share of variance between runs'
        when 'between_sd' then 'scatter between runs'
        when 'eti' then 'elasticity of taxable income'
        when 'top_rate' then 'implied top tax rate'
        else outcome_name
    end
{% endset %}

select
    spec_id,
    score_id || ':' || outcome_id as subject_id,
    format('the score "{}" with the {}', predictor_name, {{ outcome }}) as subject_name,
    [
        {{ tested_fact('score_rho', 'spearman_rho') }},
        {{ fact('score_p', 'p_value') }},
        {{ fact('score_n_models', 'n_models') }}
    ] as facts
from {{ ref('int_scores_correlated') }}
union all by name
select
    spec_id,
    [{{ fact('smallest_score_holm_p', 'min(holm_p)') }}] as facts
from {{ ref('int_scores_correlated') }}
group by spec_id
union all by name
select
    spec_id,
    outcome_id as subject_id,
    format('{} and {} in the {}', other_country, reference_country, {{ outcome }})
        as subject_name,
    [
        {{ tested_fact('country_difference', 'median_difference') }},
        {{ fact('country_p', 'p_value') }}
    ] as facts
from {{ ref('int_countries_contrasted') }}
union all by name
select
    spec_id,
    [{{ fact('smallest_country_holm_p', 'min(holm_p)') }}] as facts
from {{ ref('int_countries_contrasted') }}
group by spec_id
