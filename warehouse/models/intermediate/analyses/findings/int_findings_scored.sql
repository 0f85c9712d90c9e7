{% set contest = 'arm, kind' %}

-- Respondents that no questions link cannot be ranked together, so the largest field speaks.
with members as (
    select *
    from (
        select
            *,
            count(*) over (partition by kind, field_id) as n_models
        from {{ ref('skill') }}
        where is_last_round and is_in_field
    ) as counted
    qualify rank() over (partition by kind order by n_models desc, field_id asc) = 1
),

best as (
    select * from members
    qualify row_number() over (
        partition by kind order by {{ denoised('relative_skill') }}, model_id
    ) = 1
),

pairs as (
    select * from {{ ref('skill_pairs') }}
    semi join best using ({{ contest }})
),

rivals as (
    select
        kind,
        avg((pairs.is_clear and pairs.relative_skill < 1)::integer) as beaten_share,
        list(
            {{ detail("'rival'", 'other_respondent_name', "'ratio'", 'pairs.relative_skill',
                is_clear='pairs.is_clear and pairs.relative_skill < 1') }}
            order by {{ denoised('pairs.relative_skill') }}, other_model_id
        ) as details
    from pairs
    inner join best using (kind, model_id)
    where other_model_id is not null and other_field_id = best.field_id
    group by kind
),

-- A pool against the best member, and each group's pool against each other's.
pooled as (
    select
        pairs.* exclude (model_id),
        if(other_pool is null, 'crowd', 'groups') as finding_kind,
        best.round,
        if(other_pool is null, [], [
            {{ detail("'group'", 'pairs."group"', 'null') }},
            {{ detail("'group'", 'other_group', 'null') }}
        ]) as details,
        if(other_pool is null, best.n_models, null) as n_models,
        row_number() over (
            partition by kind, finding_kind
            order by {{ by_evidence('p_value') }}, pairs."group", other_group
        ) as place
    from pairs
    inner join best using (kind)
    where
        pairs.pool = 'linear' and pairs.p_value is not null and if(
            pairs."group" is null,
            pairs.field_id = best.field_id and other_model_id = best.model_id,
            other_pool is not null and other_group is not null and not is_reversed
        )
),

covering as (
    {{ most_overconfident() }}
),

found as (
    select
        best.*,
        'best' as finding_kind,
        1 as place,
        rivals.beaten_share > 0 as is_clear,
        rivals.details,
        if(rivals.beaten_share >= 0.5, 30, 88) as priority
    from best
    inner join rivals using (kind)
    union all by name
    select
        * replace (place + 1 + (finding_kind = 'crowd')::integer * 3 as place),
        if(is_clear and place = 1, if(finding_kind = 'groups', 31, 86), null) as priority
    from pooled
    where place <= 3
    union all by name
    select
        * exclude (relative_skill, relative_skill_low, relative_skill_high)
        replace (n_judged as n_models, null as no_interval_reason),
        'overconfidence' as finding_kind,
        6 as place,
        is_overconfident as is_clear,
        if(n_overconfident > n_judged / 2, 85, null) as priority
    from covering
)

select
    finding_kind,
    'calibration' as page,
    if(no_interval_reason is null, priority, null) as priority,
    place,
    is_clear,
    kind,
    model_id,
    respondent_name as subject_name,
    other_respondent_name as other_name,
    if(finding_kind = 'overconfidence', 'share', 'ratio') as unit,
    {% for end in ['', '_low', '_high'] %}
        if(unit = 'share', coverage{{ end }}, relative_skill{{ end }}) as estimate{{ end }},
    {% endfor %}
    p_holm,
    if(
        unit = 'share',
        [{{ detail("'promised'", value='stated_coverage') }}] || coalesce(details, []),
        details
    ) as details,
    arm,
    round,
    n_models,
    n_questions,
    no_interval_reason as remark,
    [page] as evidence
from found
