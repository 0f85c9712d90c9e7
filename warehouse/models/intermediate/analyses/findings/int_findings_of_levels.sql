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
        own.*,
        together.is_clear as is_opposite
    from {{ ref('question_effects') }} as own
    inner join {{ ref('question_effects') }} as together using (factor, level, quantity_id, outcome)
    where
        own.is_clear and own.model_id not in {{ benchmarks() }} and own.model_id is not null
        and together.model_id is null and own.option is not distinct from together.option
        and (
            not together.is_clear
            or (own.effect > own.is_ratio::integer) != (together.effect > own.is_ratio::integer)
        )
),

-- A clear finding speaks of one question. An unclear one speaks of all that its level was asked, and
-- that nothing changed speaks of all levels.
excepted as (
    select
        ranked.*,
        (
            select list({{ detail("'dissent'", 'dissenters.model_id', 'null') }} order by model_order)
            from (
                select distinct
                    dissents.model_id,
                    dissents.model_order
                from dissents
                where
                    dissents.kind = ranked.kind and case
                        when ranked.finding_kind = 'no_effect'
                            then (dissents.factor = 'round') = (ranked.factor = 'round')
                        when (dissents.factor, dissents.level) != (ranked.factor, ranked.level)
                            then false
                        when ranked.is_clear
                            then dissents.is_opposite and dissents.quantity_id = ranked.quantity_id
                            and dissents.option is not distinct from ranked.option
                        else ranked.quantity_id is not null
                    end
            ) as dissenters
        ) as dissent
    from ranked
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
    ] || coalesce(dissent, []) as details,
    n_models,
    n_questions,
    n_scored,
    n_levels,
    n_personas as n_runs,
    no_interval_reason as remark
from excepted
