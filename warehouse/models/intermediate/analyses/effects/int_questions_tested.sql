{% set keys = 'factor, level, outcome, model_id, quantity_id, option' %}

-- One question alone, over the strata in which a level meets its reference. The models are taken as
-- they are, so that the only noise is that between runs, or between personas.
with pairs as (
    select *
    from ({{ for_each_and_all(ref('int_cells_paired')) }}) as paired
    inner join {{ outcomes() }} using (outcome)
    where not is_accuracy
    qualify has_personas = bool_or(has_personas) over (partition by {{ keys }})
),

centers as (
    select
        arm as reference_arm,
        model_id as member_id,
        quantity_id,
        working_center
    from {{ ref('cells') }}
),

estimates as (
    select
        {{ keys }},
        is_ratio,
        any_value(pairs.reference_level) as reference_level,
        min(pairs.level_order) as level_order,
        count(distinct member_id) as n_models,
        string_agg(distinct served_change, '; ' order by served_change) as served_model_change,
        avg(centers.working_center) as reference_center,
        if({{ denoised('avg(difference)') }} = 0, 0, avg(difference)) as estimate,
        case
            when avg(has_repeats::integer) <= 0.5 or count(difference_variance) < count(*)
                then 'An interval on one question needs two runs at both levels.'
            when sum(difference_variance) = 0 then 'There is no interval, since no runs vary.'
        end as no_interval_reason,
        if(no_interval_reason is null, sqrt(sum(difference_variance)) / count(*), null) as error,
        sum(difference_variance) ** 2 / nullif(sum(squares_over_df), 0) as degrees_of_freedom
    from pairs
    left join centers using (reference_arm, member_id, quantity_id)
    group by {{ keys }}, is_ratio
),

over_runs as materialized (
    select
        *,
        {{ t_margin('error', 'degrees_of_freedom') }} as margin,
        {{ t_p_value('estimate', 'error', 'degrees_of_freedom') }} as p_value
    from estimates
),

tested as (
    select
        over_runs.* replace (
            {% for name in ['estimate', 'margin', 'p_value', 'no_interval_reason'] %}
                if(n_personas is null, over_runs.{{ name }}, personas.{{ name }})
                    as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        ),
        personas.n_personas
    from over_runs
    left join {{ ref('int_personas_compared') }} as personas
        on
            {{ same_comparison('over_runs', 'personas') }}
            and over_runs.quantity_id = personas.quantity_id and over_runs.option = personas.option
),

levels as (
    select
        factor,
        level,
        outcome,
        max(n_families) as n_families
    from {{ ref('int_effects_tested') }}
    where estimate is not null
    group by all
)

-- Where the average over questions can be tested, that speaks for a way of asking. But news can
-- move one question between rounds and leave the rest, and a survey is read question by question.
select
    * exclude (n_families),
    coalesce(n_families, 0) < {{ fewest_families() }} as has_few_families,
    has_few_families or factor = 'round' or n_personas is not null as is_judged_alone,
    {{ test_id('question', keys) }} as test_id
from tested
left join levels using (factor, level, outcome)
