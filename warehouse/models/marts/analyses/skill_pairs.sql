with pairs as (
    select * from {{ ref('int_respondents_paired') }}
    where respondent != other_respondent
),

tested as materialized (
    {{ with_t_test('pairs', too_few_questions()) }}
),

named as (
    select
        arm,
        mine.respondent_name,
        mine.model_id,
        mine."group",
        other.respondent_name as other_respondent_name,
        other.model_id as other_model_id,
        other."group" as other_group,
        tested.n_questions,
        exp(tested.estimate) as relative_skill,
        exp(tested.estimate - tested.margin) as relative_skill_low,
        exp(tested.estimate + tested.margin) as relative_skill_high,
        tested.p_value,
        tested.n_families,
        mine.pool,
        other.pool as other_pool,
        mine.own_field_id as field_id,
        other.own_field_id as other_field_id,
        tested.no_interval_reason,
        -- Of a pair's two rows, the one that has the better respondent first is enough to print.
        (tested.own_total, tested.respondent) > (tested.other_total, tested.other_respondent)
            as is_reversed,
        {{ kind_of('outcome') }} as kind,
        list_sort([
            {% for side in ['mine', 'other'] %}
                if(
                    {{ side }}.model_id is null and {{ side }}."group" is not null,
                    'group',
                    {{ side }}.pool
                ),
            {% endfor %}
        ]) as sides
    from tested
    inner join {{ ref('int_respondents_described') }} as mine using (arm, outcome, respondent)
    inner join {{ ref('int_respondents_described') }} as other using (arm, outcome)
    where tested.other_respondent = other.respondent
),

-- The best of many equals is ahead of somebody by chance, so all such pairs are allowed for.
adjusted as (
    {{ with_holm('named', 'arm, kind, sides, is_reversed') }}
)

select
    * exclude (sides),
    {{ is_clear('p_holm') }} as is_clear
from adjusted
