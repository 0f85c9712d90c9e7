with respondents as (
    select
        *,
        {{ kind_of('outcome') }} as kind,
        case
            when model_id is not null then model_id
            when pool is null then 'group=' || "group"
            when "group" is not null then 'pool=' || "group"
            else concat(
                if(pool = 'median', 'median', 'pool'), '=field',
                if(n_fields > 1, ':' || own_field_id, null)
            )
        end as who
    from {{ ref('int_respondents_described') }}
),

scores as (
    select
        if(skill.kind = 'event', 'event_skill', 'skill') as fact_kind,
        skill.arm,
        respondents.who as subject_id,
        skill.respondent_name as subject_name,
        skill.relative_skill as estimate,
        skill.relative_skill_low as low,
        skill.relative_skill_high as high,
        'ratio' as unit,
        false as is_detail
    from {{ ref('skill') }} as skill
    inner join respondents using (arm, kind, respondent_name)
    where
        skill.model_id is not distinct from respondents.model_id
        and skill."group" is not distinct from respondents."group"
    union all by name
    select
        'coverage' as fact_kind,
        arm,
        format('{}:{:g}', respondents.who, 100 * stated_coverage) as subject_id,
        format('the {:g}% intervals of {}', 100 * stated_coverage, respondents.respondent_name)
            as subject_name,
        checked.coverage as estimate,
        checked.coverage_low as low,
        checked.coverage_high as high,
        adjusted.p_holm,
        tested.p_value,
        'share' as unit,
        not checked.is_judged as is_detail
    from {{ ref('int_intervals_checked') }} as checked
    inner join respondents using (arm, respondent)
    left join {{ ref('int_confidence_tested') }} as tested using (arm, respondent, stated_coverage)
    left join {{ ref('int_tests_adjusted') }} as adjusted using (test_id)
    where respondents.kind = 'number'
    union all by name
    select
        if(pairs.kind = 'event', 'event_skill_ratio', 'skill_ratio') as fact_kind,
        pairs.arm,
        mine.who || ':' || other.who as subject_id,
        pairs.respondent_name || ' over that of ' || pairs.other_respondent_name as subject_name,
        pairs.relative_skill as estimate,
        pairs.relative_skill_low as low,
        pairs.relative_skill_high as high,
        pairs.p_holm,
        pairs.p_value,
        'ratio' as unit,
        true as is_detail
    from {{ ref('skill_pairs') }} as pairs
    inner join respondents as mine using (arm, kind, respondent_name)
    inner join respondents as other using (arm, kind)
    where
        pairs.other_respondent_name = other.respondent_name
        and pairs.model_id is not distinct from mine.model_id
        and pairs.other_model_id is not distinct from other.model_id
    union all by name
    select
        'brier' as fact_kind,
        arm,
        model_id as subject_id,
        model_name as subject_name,
        brier as estimate,
        'score' as unit,
        false as is_detail
    from {{ ref('event_calibration') }}
)

{{ named_by_arm('scores') }}
