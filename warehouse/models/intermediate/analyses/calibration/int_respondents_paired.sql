-- Each two respondents on the questions that they share, with the jackknife error of their ratio.
with scores as (
    select * from {{ ref('int_respondents_scored') }}
),

meetings as not materialized (
    select
        mine.arm,
        mine.respondent,
        other.respondent as other_respondent,
        other.model_id is null as is_other_a_pool,
        mine.score as own_score,
        other.score as other_score
    from scores as mine
    inner join scores as other using (arm, quantity_id)
),

totals as (
    select
        arm,
        respondent,
        other_respondent,
        is_other_a_pool,
        count(*) as n_questions,
        count(*) filter (where own_score > 0 and other_score > 0) as n_positive,
        sum(own_score) as own_total,
        sum(other_score) as other_total
    from meetings
    group by all
)

select
    totals.*,
    case
        when own_total = other_total then 0
        when least(own_total, other_total) > 0 then ln(own_total / other_total)
    end as log_ratio,
    sqrt((n_questions - 1) * var_pop({{ shift_without('own_score', 'other_score') }})) as error
from totals
inner join meetings using (arm, respondent, other_respondent, is_other_a_pool)
group by
    arm, respondent, other_respondent, is_other_a_pool, n_questions, n_positive, own_total,
    other_total
