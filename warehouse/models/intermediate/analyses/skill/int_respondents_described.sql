{% set respondent = 'arm, outcome, respondent' %}

with scores as (
    select * from {{ ref('int_respondents_scored') }}
),

respondents as (
    select
        {{ respondent }},
        model_id,
        model_name,
        "group",
        pool,
        field_id as own_field_id,
        is_in_field,
        count(*) as n_questions,
        count(distinct family_id) as n_own_families,
        avg(n_runs) as runs_per_question,
        avg(stated_coverage) as stated_coverage,
        -- Of two questions, one always makes half.
        if(count(*) > 2 and max(score) > 0.500001 * sum(score), arg_max(quantity_id, score), null)
            as dominant_quantity_id
    from scores
    group by all
),

families as (
    select
        {{ respondent }},
        count(*) as n_intervals,
        sum(count(*)) over own as n_all,
        sum(is_covered::integer) as n_covered,
        sum(n_covered) over own as n_all_covered,
        (n_all_covered - n_covered) / nullif(n_all - n_intervals, 0) as coverage_without
    from scores
    where is_covered is not null
    group by {{ respondent }}, family_id
    window own as (partition by {{ respondent }})
),

estimates as (
    select
        {{ respondent }},
        count(*) as n_families,
        max(n_intervals) > 1 as has_kin,
        sum(n_covered) / sum(n_intervals) as estimate,
        {{ jackknife_error('coverage_without') }} as error
    from families
    group by {{ respondent }}
),

tested as materialized (
    {{ with_t_test('estimates') }}
),

-- Questions of one family miss together, so they count as the number of independent ones that
-- would give the jackknife's margin. Where all families did alike, each of them counts once.
covered as (
    select
        {{ respondent }},
        estimate as coverage,
        case
            when has_kin and n_families < {{ fewest_families() }} then null
            when has_kin and margin > 0
                then {{ z_squared() }} * estimate * (1 - estimate) / (margin * margin)
            else n_families
        end as n_effective,
        {{ wilson_end('estimate', 'n_effective', '-') }} as coverage_low,
        {{ wilson_end('estimate', 'n_effective', '+') }} as coverage_high
    from tested
)

select
    *,
    count(distinct if(pool = 'median', own_field_id, null)) over (partition by arm, outcome)
        as n_fields,
    coalesce(
        model_name,
        'Pool of ' || "group",
        if(pool = 'median', 'Median of the field', 'Pool of the field')
        || if(n_fields > 1, ' of ' || own_field_id, '')
    ) as respondent_name
from respondents
left join covered using ({{ respondent }})
