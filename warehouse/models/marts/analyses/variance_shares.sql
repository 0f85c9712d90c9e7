{% set question = 'quantity_id, outcome' %}

-- Means of a few runs are noisy, which would pass for a difference between models or arms.
with centered as (
    select
        *,
        avg(mean_y) over (partition by {{ question }}, model_id) as model_mean,
        avg(mean_y) over (partition by {{ question }}, arm) as arm_mean
    from {{ ref('int_cells_crossed') }}
    where not is_left_out
),

components as (
    select
        {{ question }},
        count(distinct model_id) - 1 as model_df,
        count(distinct arm) - 1 as arm_df,
        avg(run_variance / n_runs) / count(*) as noise,
        [
            if(model_df > 0, var_pop(model_mean) - model_df * noise, null),
            if(arm_df > 0, var_pop(arm_mean) - arm_df * noise, null),
            if(
                model_df * arm_df > 0,
                var_pop(mean_y - model_mean - arm_mean) - model_df * arm_df * noise,
                null
            ),
            avg(run_variance)
        ] as variances,
        list_sum(variances) as total,
        avg(stated_variance) as stated,
        (arm_df > 0, model_df > 0) as measurable
    from centered
    group by {{ question }}
    having total > 1e-18
    -- The averages add up to 1 only if all of them are over the same questions.
    qualify measurable = max(measurable) over (partition by outcome)
),

shares as (
    select
        {{ question }},
        stated,
        unnest(['model', 'arm', 'interaction', 'runs', 'stated']) as source,
        unnest(range(1, 6)) as source_order,
        unnest(list_transform(variances, lambda part: part / total) || [stated / (stated + total)])
            as share
    from components
),

known as (
    select
        *,
        null::double as happened
    from shares
    where share is not null
),

estimates as (
    {{ over_quantities('known', 'outcome, source', 'share') }}
),

tested as materialized (
    {{ with_t_test('estimates') }}
),

sources as (
    select distinct
        outcome,
        source,
        source_order
    from shares
    where source != 'stated' or stated is not null
),

scopes as (
    select
        outcome,
        any_value(round) as round,
        count(distinct model_id) filter (where not is_left_out) as n_models,
        count(distinct arm) filter (where not is_left_out) as n_arms,
        count(distinct arm) filter (where is_left_out) as n_arms_left_out
    from {{ ref('int_cells_crossed') }}
    group by outcome
)

select
    outcome,
    source,
    coalesce(n_families, 0) as n_quantities,
    estimate as share,
    estimate - margin as share_low,
    estimate + margin as share_high,
    source_order,
    n_models,
    n_arms,
    coalesce(n_questions, 0) as n_questions,
    coalesce(n_families, 0) as n_families,
    scopes.round,
    n_arms_left_out,
    case
        when estimate is not null then no_interval_reason
        when source = 'interaction' then 'This share needs two models in two arms.'
        else format('This share needs two {}s on one quantity.', source)
    end as no_interval_reason
from sources
inner join scopes using (outcome)
left join tested using (outcome, source)
