{% set pair = 'arm, outcome, respondent, other_respondent' %}

-- Each two respondents on the questions that they share, with the jackknife error of their ratio.
with meetings as not materialized (
    {{ meetings(ref('int_respondents_scored')) }}
),

totals as (
    select
        {{ pair }},
        sum(n_shared)::bigint as n_questions,
        count(*) as n_families,
        count(*) filter (where own_score > 0 and other_score > 0) as n_positive,
        sum(own_score) as own_total,
        sum(other_score) as other_total
    from meetings
    group by {{ pair }}
),

errors as (
    select
        {{ pair }},
        {{ jackknife_error(shift_without('own_score', 'other_score')) }} as error
    from totals
    inner join meetings using ({{ pair }})
    group by {{ pair }}
)

select
    *,
    {{ log_ratio() }} as estimate
from totals
inner join errors using ({{ pair }})
