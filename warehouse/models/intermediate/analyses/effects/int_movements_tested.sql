{% set keys = 'factor, level, outcome, model_id' %}

-- Movement catches shifts whose signs cancel across quantities.
with families as (
    select * from {{ ref('int_families_compared') }}
    where not is_accuracy
),

squares as (
    {{ over_families('families', keys, ['squared_shift']) }}
),

tested as materialized (
    {{ with_t_test('squares') }}
),

-- Its test would take the questions for independent, which they are not if personas answer them
-- all. Each question then has a test of its own.
surveyed as (
    select distinct
        factor,
        level,
        outcome,
        true as has_personas
    from {{ ref('int_personas_compared') }}
),

one_sided as (
    select
        {{ keys }},
        if(estimate > 0, sqrt(estimate), 0) as typical_shift,
        case
            when has_personas then null
            when estimate > 0 then p_value / 2
            else 1 - p_value / 2
        end as p_value
    from tested
    left join surveyed using (factor, level, outcome)
),

described as (
    select
        {{ keys }},
        if(abs(avg(families.movement)) < 1e-12, 0, avg(families.movement)) as movement
    from families
    group by {{ keys }}
)

select
    described.*,
    one_sided.typical_shift,
    one_sided.p_value,
    {{ test_id(
        'movement', 'described.factor, described.level, described.outcome, described.model_id'
    ) }} as test_id
from described
left join one_sided on {{ same_comparison('described', 'one_sided') }}
