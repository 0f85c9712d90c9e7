-- A respondent's relative skill is the geometric mean of its ratios to every model and person,
-- itself included. Pools are measured against the same field, and are not part of it.
with scores as (
    select * from {{ ref('int_respondents_scored') }}
),

pairs as (
    select * from {{ ref('int_respondents_paired') }}
    where not is_other_a_pool
),

field as (
    select
        arm,
        respondent,
        if(bool_or(own_total = 0 and other_total > 0), 0, exp(avg(log_ratio))) as relative_skill,
        count(log_ratio) as n_rivals,
        min(substr(other_respondent, len('model ') + 1)) filter (
            where n_positive < 2 and respondent != other_respondent
        ) as thin_rival
    from pairs
    group by arm, respondent
),

left_out as (
    select
        mine.arm,
        mine.respondent,
        coalesce(sum({{ shift_without('mine.score', 'other.score') }}), 0) as summed_shift
    from scores as mine
    inner join scores as other using (arm, quantity_id)
    inner join pairs
        on
            mine.arm = pairs.arm and mine.respondent = pairs.respondent
            and other.respondent = pairs.other_respondent
    group by mine.arm, mine.respondent, mine.quantity_id
),

errors as (
    select
        arm,
        respondent,
        sqrt((count(*) - 1) * var_pop(summed_shift)) as summed_error
    from left_out
    group by arm, respondent
),

covered as (
    select
        arm,
        respondent,
        respondent_name,
        model_id,
        "group",
        count(*) as n_questions,
        count(is_covered) as n_intervals,
        avg(is_covered::integer) as coverage,
        avg(stated_coverage) as stated_coverage
    from scores
    group by all
),

judged as materialized (
    select
        *,
        case
            when n_questions < 10 then 'An interval needs ten scored questions.'
            when thin_rival is not null
                then 'No interval: under two questions are shared with ' || thin_rival || '.'
            when n_rivals < 2 then 'There is nobody to compare with.'
        end as remark,
        if(remark is null, exp({{ t_margin('summed_error / n_rivals', 'n_questions - 1') }}), null)
            as factor
    from covered
    inner join field using (arm, respondent)
    inner join errors using (arm, respondent)
)

select
    arm,
    respondent_name,
    model_id,
    "group",
    n_questions,
    relative_skill,
    relative_skill / factor as relative_skill_low,
    relative_skill * factor as relative_skill_high,
    stated_coverage,
    coverage,
    {{ wilson_end('coverage', 'n_intervals', '-') }} as coverage_low,
    {{ wilson_end('coverage', 'n_intervals', '+') }} as coverage_high,
    remark
from judged
