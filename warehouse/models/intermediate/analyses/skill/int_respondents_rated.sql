{% set respondent = 'arm, outcome, respondent' %}

-- Relative skill is the geometric mean of a respondent's ratios to each member of the field, itself
-- included if it is one. Pools and stragglers are measured against the field, but are not in it.
with members as (
    select distinct
        arm,
        outcome,
        respondent as other_respondent,
        model_id as other_model_id,
        field_id
    from {{ ref('int_respondents_scored') }}
    where is_in_field
),

pairs as (
    select *
    from {{ ref('int_respondents_paired') }}
    inner join members using (arm, outcome, other_respondent)
),

means as (
    select
        {{ respondent }},
        min(field_id) as field_id,
        avg(estimate) as estimate,
        count(estimate) as n_ratios,
        count(*) filter (where respondent != other_respondent) as n_rivals,
        min(other_model_id) filter (where n_positive < 2 and respondent != other_respondent)
            as thin_rival
    from pairs
    group by {{ respondent }}
),

left_out as (
    select
        {{ respondent }},
        coalesce(sum({{ shift_without('own_score', 'other_score') }}), 0) as summed_shift
    from ({{ meetings(ref('int_respondents_scored')) }}) as meetings
    inner join pairs using ({{ respondent }}, other_respondent)
    group by {{ respondent }}, family_id
),

errors as (
    select
        {{ respondent }},
        count(*) as n_families,
        {{ jackknife_error('summed_shift') }} as summed_error
    from left_out
    group by {{ respondent }}
)

select
    * exclude (summed_error, n_ratios),
    summed_error / nullif(n_ratios, 0) as error
from means
inner join errors using ({{ respondent }})
