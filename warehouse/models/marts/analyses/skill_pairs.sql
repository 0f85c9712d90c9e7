with respondents as (
    select distinct
        arm,
        respondent,
        respondent_name,
        model_id,
        "group"
    from {{ ref('int_respondents_scored') }}
),

tested as materialized (
    select
        *,
        if(n_questions >= 10, error, null) as usable_error,
        {{ t_margin('usable_error', 'n_questions - 1') }} as margin,
        {{ t_p_value('log_ratio', 'usable_error', 'n_questions - 1') }} as p_value
    from {{ ref('int_respondents_paired') }}
    where respondent != other_respondent
)

select
    tested.arm,
    mine.respondent_name,
    mine.model_id,
    mine."group",
    other.respondent_name as other_respondent_name,
    other.model_id as other_model_id,
    other."group" as other_group,
    tested.n_questions,
    if(tested.own_total = 0 and tested.other_total > 0, 0, exp(tested.log_ratio)) as relative_skill,
    exp(tested.log_ratio - tested.margin) as relative_skill_low,
    exp(tested.log_ratio + tested.margin) as relative_skill_high,
    tested.p_value
from tested
inner join respondents as mine using (arm, respondent)
inner join respondents as other
    on tested.arm = other.arm and tested.other_respondent = other.respondent
