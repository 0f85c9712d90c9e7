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
)

-- A level's average is told, and so is its clearest result, and a few more if they are clear.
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
