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

-- The same personas answer every question, so a chance difference between them is in all, and does
-- not show as scatter among the questions. It is what their average has beyond the questions' own.
of_personas as (
    select
        factor,
        level,
        outcome,
        model_id,
        max(variance) filter (where quantity_id is null) as whole_variance,
        whole_variance - sum(variance) filter (where quantity_id is not null)
        / count(quantity_id) ** 2 as shared_variance
    from {{ ref('int_personas_compared') }}
    where option = ''
    group by factor, level, outcome, model_id
),

-- For a ratio of means, those variances are put in proportion.
proportioned as (
    select
        over_questions.*,
        if(is_ratio_of_means, nullif(sizes.usual_y, 0), 1) as size,
        of_personas.whole_variance / size ** 2 as least_variance,
        of_personas.shared_variance / size ** 2 as added_variance
    from over_questions
    inner join {{ outcomes() }} on over_questions.outcome = outcomes.outcome
    inner join sizes on {{ same_comparison('over_questions', 'sizes') }}
    left join of_personas on {{ same_comparison('over_questions', 'of_personas') }}
),

estimates as (
    select
        * exclude (size, least_variance, added_variance) replace (
            if(
                error is null or least_variance is null,
                error,
                sqrt(greatest(error ** 2 + greatest(added_variance, 0), least_variance))
            ) as error
        )
    from proportioned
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
