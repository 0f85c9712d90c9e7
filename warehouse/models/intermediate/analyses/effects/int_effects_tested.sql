with over_questions as (
    {{ over_families(
        ref('int_families_compared'),
        'factor, level, outcome, model_id, is_ratio, is_accuracy',
        ['mean_y'], ['reference_y'], 'is_ratio_of_means'
    ) }}
),

sizes as (
    select
        factor,
        level,
        outcome,
        model_id,
        avg(mean_y + reference_y) / 2 as usual_y
    from {{ ref('int_families_compared') }}
    group by all
),

-- The same personas answer every question, so a chance difference between them is in all. The error
-- is therefore no less than that over personas. For a ratio of means, that is put in proportion.
estimates as (
    select
        over_questions.* replace (
            case when over_questions.error is not null then greatest(
                over_questions.error,
                sqrt(personas.variance) / if(is_ratio_of_means, nullif(sizes.usual_y, 0), 1)
            ) end as error
        )
    from over_questions
    inner join {{ outcomes() }} on over_questions.outcome = outcomes.outcome
    inner join sizes on {{ same_comparison('over_questions', 'sizes') }}
    left join {{ ref('int_personas_compared') }} as personas
        on {{ same_comparison('over_questions', 'personas') }} and personas.quantity_id is null
),

tested as materialized (
    {{ with_t_test('estimates') }}
),

-- Unordered options have no effect, and their row is there for its movement.
completed as (
    select * from tested
    union all by name
    select
        factor,
        level,
        outcome,
        model_id,
        is_ratio,
        is_accuracy,
        count(*) as n_families,
        sum(n_questions)::bigint as n_questions,
        'Unordered options have no direction. The table question_effects has each one''s change.'
            as no_interval_reason
    from {{ ref('int_families_compared') }}
    group by all
    having count(mean_y) = 0
)

select
    *,
    {{ test_id('effect', 'factor, level, outcome, model_id') }} as test_id
from completed
