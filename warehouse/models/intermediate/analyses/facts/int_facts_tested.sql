select
    spec_id,
    score_id || ':' || outcome_id as subject_id,
    predictor_name || ' with ' || outcome_name as subject_name,
    [
        {{ tested_fact('score_rho', 'spearman_rho') }},
        {{ fact('score_p', 'p_value') }}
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
    format('{} ({} less {})', outcome_name, other_country, reference_country) as subject_name,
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
