{% set spread = 'max(top_rate_p50) - min(top_rate_p50)' %}

-- The tables' names for the outcomes are too terse for a sentence.
{% set outcome %}
    case outcome_kind
        when 'magnitude' then 'size of answers on ' || outcome_set_name
        when 'width_rank' then 'width of intervals'
        when 'between_share' then 'largest share of variance between runs'
        when 'between_sd' then 'scatter between runs'
        when 'eti' then 'elasticity of taxable income'
        when 'top_rate' then 'implied top tax rate'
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
union all by name
select
    spec_id,
    [
        {{ fact('lowest_top_rate', 'min(top_rate_p50)') }},
        {{ fact('highest_top_rate', 'max(top_rate_p50)') }},
        {{ holder_fact('lowest_top_rate_model', 'top_rate_p50', 'asc') }},
        {{ holder_fact('highest_top_rate_model', 'top_rate_p50', 'desc') }},
        {{ fact('lowest_eti_p05', 'min(eti_p05)') }},
        {{ fact(
            'top_rate_spread', spread,
            verdict='if(' ~ spread ~ " < min(top_rate_p95 - top_rate_p05),"
            ~ " 'narrower than the 90% interval of every model',"
            ~ " 'at least as wide as the narrowest 90% interval of any model')"
        ) }}
    ] as facts
from {{ ref('int_top_rates_implied') }}
inner join {{ ref('stg_registry__models') }} using (model_id)
where is_baseline
group by spec_id
union all by name
select
    spec_id,
    [{{ fact('n_sign_consistent', 'count_if(is_sign_consistent)') }}] as facts
from {{ ref('int_conventions_audited') }}
where arm = {{ paper_arm() }}
group by spec_id
union all by name
select
    spec_id,
    band as subject_id,
    band as subject_name,
    [{{ fact('n_in_band', 'count(*)') }}] as facts
from {{ ref('int_conventions_audited') }}
where arm = {{ paper_arm() }}
group by spec_id, band
union all by name
-- What reaching for the support bounds does to a cell, against tails of a quarter gap.
select
    readings.spec_id,
    [{{ fact(
        'tail_variance_share', 'median(1 - (short.within_sd / nullif(cells.within_sd, 0)) ** 2)'
    ) }}] as facts
from {{ ref('int_specifications_chosen') }} as readings
inner join {{ ref('int_paper_cells_pooled') }} as cells using (spec_id)
inner join {{ ref('int_paper_cells_pooled') }} as short using (arm, model_id, quantity_id)
inner join
    {{ ref('int_specifications_chosen') }} as others
    using (uses_recorded_numbers, center_rule)
where readings.is_reading and others.tail_rule = 'quarter_gap' and others.spec_id = short.spec_id
group by readings.spec_id
