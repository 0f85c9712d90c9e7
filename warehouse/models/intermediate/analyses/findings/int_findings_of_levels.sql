{% set clearest = by_evidence('p_value') ~ ', factor, level_order, outcome' %}

with told as (
    select * from {{ ref('int_levels_told') }}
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
),

-- A model's own clear effect on a question, where that of all models is unclear or opposite.
dissents as (
    select
        alone.*,
        if(alone.is_ratio, 1, 0) as no_effect,
        together.is_clear as is_opposite
    from {{ ref('question_effects') }} as alone
    inner join {{ ref('question_effects') }} as together using (factor, level, quantity_id, outcome)
    where
        alone.is_clear and alone.model_id is not null and alone.model_id not in {{ benchmarks() }}
        and together.model_id is null and alone.option is not distinct from together.option
        and (
            not together.is_clear
            or (alone.effect > no_effect) != (together.effect > no_effect)
        )
),

-- A clear finding speaks of one question. An unclear one speaks of all the questions of its level,
-- and that nothing changed speaks of all levels.
dissenters as (
    select distinct
        ranked.factor = 'round' as is_of_rounds,
        ranked.place,
        dissents.model_id,
        dissents.model_order
    from ranked
    inner join dissents using (kind)
    where case
        when ranked.finding_kind = 'no_effect'
            then (dissents.factor = 'round') = (ranked.factor = 'round')
        when (dissents.factor, dissents.level) != (ranked.factor, ranked.level) then false
        when not ranked.is_clear then ranked.quantity_id is not null
        when dissents.option is distinct from ranked.option then false
        else is_opposite and dissents.quantity_id = ranked.quantity_id
    end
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
    ] || coalesce((
        select list({{ detail("'dissent'", 'named.model_id', 'null') }} order by named.model_order)
        from dissenters as named
        where named.place = ranked.place and named.is_of_rounds = (ranked.factor = 'round')
    ), []) as details,
    n_models,
    n_questions,
    n_scored,
    n_levels,
    n_personas as n_runs,
    no_interval_reason as remark
from ranked
