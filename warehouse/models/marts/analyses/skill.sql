{% set other_reasons %}
    if(coalesce(n_rivals, 0) = 0, 'There is nobody to compare with.', null),
    {{ too_few_questions() }},
    if(
        n_families >= {{ fewest_families() }},
        'No interval: under two questions or families are shared with ' || thin_rival || '.',
        null
    )
{% endset %}

with estimates as (
    select *
    from {{ ref('int_respondents_described') }}
    left join {{ ref('int_respondents_rated') }} using (arm, outcome, respondent)
),

tested as materialized (
    {{ with_t_test('estimates', other_reasons) }}
)

select
    arm,
    respondent_name,
    model_id,
    "group",
    n_questions,
    exp(estimate) as relative_skill,
    exp(estimate - margin) as relative_skill_low,
    exp(estimate + margin) as relative_skill_high,
    stated_coverage,
    coverage,
    coverage_low,
    coverage_high,
    {{ sentences([
        'no_interval_reason',
        "if(model_id is not null and not is_in_field,"
        " 'It has too few questions to join the field, and is only measured against it.', null)",
        "if(n_fields > 1, 'Some respondents share no question, so this is not ranked against'"
        " || ' anyone outside the field of ' || field_id || '.', null)",
        "'The question ' || dominant_quantity_id || ' makes over half of its score.'"
    ]) }} as remark,
    n_own_families as n_families,
    pool,
    is_in_field,
    field_id,
    runs_per_question,
    dominant_quantity_id,
    no_interval_reason,
    arms.round,
    {{ is_last_of_main('outcome') }} as is_last_round,
    {{ kind_of('outcome') }} as kind
from tested
inner join {{ ref('int_arms_listed') }} as arms using (arm)
