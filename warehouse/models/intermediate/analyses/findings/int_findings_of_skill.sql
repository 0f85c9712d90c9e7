with singles as (
    select
        *,
        ({{ denoised('relative_skill') }}, model_id) as standing,
        count(*) over contest as n_models,
        bool_and(is_forecast) over contest as are_forecasts
    from {{ ref('skill') }}
    where model_id is not null
    window contest as (partition by arm, kind, field_id, is_in_field)
),

-- Respondents that no questions link cannot be ranked together, so the largest field speaks.
ranked as (
    select * from singles
    where is_last_round and is_in_field
    qualify rank() over (partition by kind order by n_models desc, field_id asc) = 1
),

best as (
    select * replace (are_forecasts as is_forecast) from ranked
    qualify row_number() over (partition by kind order by standing) = 1
),

pairs as (
    select * from {{ ref('skill_pairs') }}
    semi join best using (arm, kind)
),

-- The runner-up comes first.
rivals as (
    select
        pairs.kind,
        bool_or(pairs.is_clear and pairs.relative_skill < 1) as is_clear,
        list(
            {{ detail("'rival'", 'other_respondent_name', "'ratio'", 'pairs.relative_skill',
                is_clear='pairs.is_clear and pairs.relative_skill < 1') }}
            order by ranked.standing
        ) as details
    from pairs
    inner join best using (kind, model_id)
    inner join ranked on pairs.kind = ranked.kind and pairs.other_model_id = ranked.model_id
    group by pairs.kind
),

left_out as (
    select
        kind,
        list({{ detail("'left out'", 'respondent_name', 'null') }} order by respondent_name)
            as details
    from singles
    anti join ranked using (kind, model_id)
    where is_ranked_here
    group by kind
),

rankings as (
    select
        best.*,
        'best' as finding_kind,
        'ranking' as topic,
        row_number() over (order by rivals.is_clear desc, kind desc) as place,
        rivals.is_clear,
        rivals.details || coalesce(left_out.details, []) as details
    from best
    inner join rivals using (kind)
    left join left_out using (kind)
),

members as (
    select
        kind,
        arg_min(model_id, standing) as best_member_id,
        count(*) as n_pooled
    from ranked
    where not is_benchmark
    group by kind
),

-- The field's pool against its best member, and each group's average member against each other's.
pooled as (
    select
        pairs.* exclude (model_id),
        pair_kind as finding_kind,
        if(is_clear, pair_kind, null) as topic,
        row_number() over (
            partition by kind, pair_kind
            order by {{ by_evidence('p_value') }}, pairs."group", other_group
        ) as place,
        best.round,
        best.is_forecast,
        if(pair_kind = 'crowd', members.n_pooled, null) as n_models,
        if(pair_kind = 'crowd', [], [
            {{ detail("'group'", 'pairs."group"', 'null') }},
            {{ detail("'group'", 'other_group', 'null') }}
        ]) as details
    from pairs
    inner join best using (kind)
    left join members using (kind)
    where
        pairs.p_value is not null and case pair_kind
            when 'groups' then not is_reversed
            when 'crowd' then other_model_id = members.best_member_id
        end
    qualify place <= 3
),

found as (
    select * from rankings
    union all by name
    select * from pooled
)

select
    finding_kind,
    'calibration' as page,
    topic,
    place,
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
from found
