-- Those whom the ranking lacks are compared where they last met others. There, the best of them is
-- set against the best of the rest.
with meetings as (
    select
        arm,
        kind,
        any_value(round) as round,
        count(*) as n_models,
        bool_and(is_forecast) as is_forecast,
        list(model_id order by not is_ranked_here, not is_in_field, standing) as in_order,
        in_order[1] as first_id,
        coalesce(in_order[count(*) filter (where is_ranked_here) + 1], in_order[2]) as second_id,
        list({{ detail("'absent'", 'respondent_name', 'null') }} order by standing)
        filter (where is_ranked_here) as details
    from (
        select
            *,
            ({{ denoised('relative_skill') }}, model_id) as standing
        from {{ ref('skill') }}
    ) as singles
    where model_id is not null and relative_skill is not null and not is_last_round
    group by arm, kind
    having bool_or(is_ranked_here)
),

elsewhere as (
    select
        *,
        (
            select rankings.place from {{ ref('int_findings_of_skill') }} as rankings
            where rankings.finding_kind = 'best' and rankings.kind = meetings.kind
        ) as place,
        row_number() over (partition by kind order by {{ by_evidence('p_value') }}, arm)
            as clearness,
        if(clearness = 1 and no_interval_reason is null, 'ranking', null) as topic
    from meetings
    inner join {{ ref('skill_pairs') }} using (arm, kind)
    where model_id = first_id and other_model_id = second_id
    qualify clearness <= 4
)

select
    'elsewhere' as finding_kind,
    'calibration' as page,
    topic,
    coalesce(place, 1) as place,
    true as is_qualifier,
    is_clear,
    kind,
    model_id,
    respondent_name as subject_name,
    other_respondent_name as other_name,
    'ratio' as unit,
    {{ as_estimate('relative_skill') }},
    p_holm,
    details,
    arm,
    round,
    n_models,
    n_questions,
    is_forecast,
    no_interval_reason as remark
from elsewhere
