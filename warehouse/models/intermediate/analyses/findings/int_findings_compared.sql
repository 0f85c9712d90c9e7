{% set level = 'factor, level, reference_level, level_order' %}
{% set clearest = by_evidence('p_value') ~ ', factor, level_order, outcome' %}

with effects as (
    select * from {{ ref('effects') }}
    where effect is not null
),

-- A level has one finding for each kind of question. Its clearest outcome leads the others.
levels as (
    select
        * exclude (model_id, n_questions),
        max(n_questions) over outcomes as n_questions,
        min(n_questions) filter (where is_accuracy) over outcomes as n_scored,
        'effect' as finding_kind,
        list_sort(list_distinct(flatten(list(interacts_with) over outcomes))) as depends_on,
        list({{ detail("'outcome'", stem='effect', outcome='outcome', is_clear='is_clear') }})
            over outcomes
        || coalesce(
            list({{ detail("'movement'", value='typical_shift', outcome='outcome') }})
            filter (where not is_ratio and {{ is_clear('movement_p_holm') }}) over outcomes, []
        ) as details
    from effects
    where model_id is null
    window
        outcomes as (
            partition by factor, level, kind order by is_clear desc, {{ clearest }}
            rows between unbounded preceding and unbounded following
        )
    qualify row_number() over outcomes = 1
),

ranked as (
    select
        *,
        row_number() over (
            partition by factor = 'round', kind order by is_clear desc, {{ clearest }}
        ) as place,
        case
            when not is_clear then null
            when factor = 'round' then if(place = 1, 48, null)
            else [20, 40][place]
        end as priority
    from levels
),

nothing as (
    select
        * replace ('no_effect' as finding_kind, 90 as priority, 0 as place),
        count(*) over (partition by factor = 'round', kind) as n_levels
    from ranked
    where p_holm is not null
    qualify
        not bool_or(is_clear) over (partition by factor = 'round', kind)
        and row_number() over (partition by factor = 'round', kind order by place) = 1
),

qualifiers as (
    {{ qualifying_findings(clearest) }}
),

-- What qualifies a headline follows it. Effects that cancel on average may be the main result.
placed as (
    select
        qualifiers.*,
        if(
            row_number() over (
                partition by kind, ranked.priority
                order by qualifiers.outcome != ranked.outcome, qualifiers.place
            ) = 1,
            coalesce(ranked.priority + 1, 45),
            null
        ) as priority
    from qualifiers
    left join ranked using (factor, level, kind)
),

found as (
    select * from ranked
    union all by name
    select * from nothing
    union all by name
    select * from placed
)

select
    finding_kind,
    if(factor = 'round', 'rounds', 'effects') as page,
    priority,
    place,
    is_clear,
    kind,
    {{ level }},
    other_factor,
    other_level,
    other_reference_level,
    outcome,
    model_id,
    unit,
    {{ as_estimate('effect') }},
    p_holm,
    details,
    n_models,
    n_questions,
    n_scored,
    n_levels,
    coalesce(
        no_interval_reason,
        'It depends on ' || nullif(array_to_string(
            list_transform(depends_on, lambda x: if(x = 'model', 'who answers', 'the ' || x)),
            ' and on '
        ), '') || '.'
    ) as remark,
    [page] as evidence
from found
