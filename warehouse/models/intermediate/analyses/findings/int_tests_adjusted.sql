{% set level = 'factor, level, outcome' %}

-- One adjustment covers all that the study could call clear. Tests that ask one thing of each
-- model, question or pair form a block, which counts as one test and shares its weight out. So
-- hundreds of respondents make no average effect harder to find.
with of_levels as (
    select
        'effect' as sort,
        {{ level }},
        model_id,
        test_id,
        p_value
    from {{ ref('int_effects_tested') }}
    union all
    select
        'movement' as sort,
        {{ level }},
        model_id,
        test_id,
        p_value
    from {{ ref('int_movements_tested') }}
    union all
    select
        'question' as sort,
        {{ level }},
        model_id,
        test_id,
        p_value
    from {{ ref('int_questions_tested') }}
    where is_judged_alone
),

tests as (
    select
        test_id,
        p_value,
        -- With one model, its own rows are the averages over again.
        count(distinct model_id) over (partition by sort, {{ level }}) = 1
        and bool_or(model_id is null) over (partition by sort, {{ level }}) as is_twice,
        [sort, {{ level }}, (model_id is null or is_twice)::varchar] as block
    from of_levels
    where p_value is not null
    union all by name
    select
        test_id,
        p_value,
        -- So with two, each one's interaction is the other's.
        other_factor = 'model' and count(*) over (partition by {{ level }}, other_factor) = 2
        and n_models = 2 as is_twice,
        [{{ level }}, other_factor, if(other_factor = 'model', null, other_level)] as block
    from {{ ref('int_interactions_tested') }}
    where p_value is not null
    union all by name
    select
        test_id,
        p_value,
        n_unlisted,
        [outcome, sort] as block
    from {{ ref('int_pairs_tested') }}
    where p_value is not null and not is_reversed
    union all by name
    select
        test_id,
        p_value,
        [outcome, 'confidence', is_ranked_here::varchar] as block
    from {{ ref('int_confidence_tested') }}
    where p_value is not null
    union all by name
    select
        test_id,
        p_value,
        ['survey', aspect] as block
    from {{ ref('int_gaps_tested') }}
    where p_value is not null
    union all by name
    select
        test_id,
        p_value,
        ['survey', 'trait'] as block
    from {{ ref('int_traits_tested') }}
    where p_value is not null
),

weighed as (
    select
        test_id,
        p_value,
        count(*) over alike / if(is_twice, 2, 1) + coalesce(max(n_unlisted) over alike, 0)
            as n_alike,
        1 / n_alike / if(is_twice, 2, 1) as weight
    from tests
    window alike as (partition by block)
),

-- Pairs that are too many to list count as tests that found nothing.
completed as (
    select * from weighed
    union all
    select
        null as test_id,
        1 as p_value,
        1e18 as n_alike,
        (select count(distinct tests.block) from tests) - sum(weight) as weight
    from weighed
)

select
    test_id,
    p_holm,
    {{ is_clear('p_holm') }} as is_clear
from ({{ with_holm('completed', 'true', 'n_alike', 'weight') }}) as adjusted
where test_id is not null
