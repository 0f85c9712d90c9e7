{% set clearest = by_evidence('p_value') ~ ', factor, level_order, outcome' %}

-- The questions that are judged alone stand beside their level's average, or in its place.
with by_question as (
    select * from {{ ref('question_effects') }}
    where model_id is null and p_holm is not null
),

results as (
    select * from {{ ref('effects') }}
    where
        model_id is null and effect is not null
        and (
            p_holm is not null
            or (factor, level, kind) not in (select (factor, level, kind) from by_question)
        )
    union all by name
    select * from by_question
),

-- A level has one finding for each kind of question, or each question, with its clearest outcome.
levels as (
    select
        * exclude (n_questions, unit_name),
        if(quantity_id is null, 'effect', 'question_effect') as finding_kind,
        max(unit_name) over outcomes as unit_name,
        max(n_questions) over outcomes as n_questions,
        min(n_questions) filter (where is_accuracy) over outcomes as n_scored,
        count(distinct quantity_id) over (partition by factor = 'round', kind) as n_judged_alone,
        list_sort(list_distinct(flatten(list(interacts_with) over outcomes))) as depends_on,
        list({{ detail("'outcome'", stem='effect', outcome='outcome', is_clear='is_clear') }})
            over outcomes
        || coalesce(
            list({{ detail("'movement'", value='typical_shift', outcome='outcome') }})
            filter (where not is_ratio and {{ is_clear('movement_p_holm') }}) over outcomes, []
        ) as details
    from results
    window
        outcomes as (
            partition by factor, level, kind, quantity_id, option
            order by is_clear desc, {{ clearest }}
            rows between unbounded preceding and unbounded following
        )
    qualify row_number() over outcomes = 1
),

-- A level's average is told, and so is its clearest result, and a few more if they are clear.
told as (
    select
        *,
        row_number() over (
            partition by factor, level, kind
            order by
                is_clear desc, quantity_id is not null asc, {{ clearest }}, quantity_id asc,
                option asc
        ) as place_in_level
    from levels
    qualify place_in_level = 1 or quantity_id is null or (is_clear and place_in_level <= 4)
),

untested as (
    select asked.factor = 'round' as is_of_rounds
    from {{ ref('arm_factors') }} as asked
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
    anti join told using (factor, level)
    where arms.has_answers and asked.level != asked.reference_level
),

-- That nothing changed is said only if every level was tested.
nothing as (
    select
        * replace (
            'no_effect' as finding_kind,
            greatest(max(n_questions) over alike, n_judged_alone) as n_questions,
            max(n_models) over alike as n_models
        ),
        count(*) over alike as n_levels
    from told
    where (factor = 'round') not in (select untested.is_of_rounds from untested)
    window alike as (partition by factor = 'round', kind)
    qualify
        not bool_or(is_clear or p_holm is null) over alike
        and row_number() over (alike order by {{ clearest }}, quantity_id, option) = 1
),

ranked as (
    select
        *,
        row_number() over (
            partition by factor = 'round'
            order by
                is_clear desc, finding_kind != 'no_effect' asc, place_in_level > 1 asc,
                quantity_id is not null asc, {{ clearest }}, quantity_id asc, option asc
        ) as place,
        case
            when is_clear or place = 1 then if(factor = 'round', 'change', 'effect')
            when finding_kind = 'no_effect' then 'no effect'
        end as topic
    from (
        select * from told
        union all by name
        select * from nothing
    ) as all_told
)

select
    finding_kind,
    if(factor = 'round', 'rounds', 'effects') as page,
    topic,
    place,
    place_in_level,
    is_clear,
    kind,
    factor,
    level,
    reference_level,
    outcome,
    model_id,
    quantity_id,
    option,
    unit,
    unit_name,
    {{ as_estimate('effect') }},
    p_holm,
    details || [
        {{ detail("'depends on'", 'cause', 'null') }} for cause in coalesce(depends_on, [])
    ] as details,
    n_models,
    n_questions,
    n_scored,
    n_levels,
    n_personas as n_runs,
    no_interval_reason as remark
from ranked
