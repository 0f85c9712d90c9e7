-- The arms of the latest round: those of the factors if there are any, and else all that have a
-- baseline. A model counts on a quantity if it has two runs or more in each of them.
with arms as (
    select arm
    from {{ ref('int_arms_listed') }}
    where is_in_lead_round and has_answers and (is_lead or baseline_arm is not null)
    qualify is_lead or is_generated or not bool_or(is_generated) over ()
),

complete as (
    select *
    from (
        select
            *,
            count(distinct arm) over (partition by quantity_id, outcome) as n_arms
        from {{ ref('int_cells_measured') }}
        semi join arms using (arm)
        where n_runs > 1
    )
    qualify count(*) over (partition by quantity_id, outcome, model_id) = n_arms
),

centered as (
    select
        *,
        sum_of_squares / (n_runs - 1) as run_variance,
        avg(mean_y) over (partition by quantity_id, outcome, model_id) as model_mean,
        avg(mean_y) over (partition by quantity_id, outcome, arm) as arm_mean
    from complete
),

-- Means of a few runs are noisy, which would pass for a difference between models or arms.
components as (
    select
        quantity_id,
        outcome,
        count(distinct model_id) - 1 as model_df,
        count(distinct arm) - 1 as arm_df,
        avg(run_variance / n_runs) / count(*) as noise,
        [
            var_pop(model_mean) - model_df * noise,
            var_pop(arm_mean) - arm_df * noise,
            var_pop(mean_y - model_mean - arm_mean) - model_df * arm_df * noise,
            avg(run_variance)
        ] as variances,
        list_sum(variances) as total,
        if(outcome = 'position', avg(stated_variance), null) as stated
    from centered
    group by quantity_id, outcome
),

shares as (
    select
        quantity_id,
        outcome,
        unnest(['model', 'arm', 'interaction', 'runs', 'stated']) as source,
        unnest(range(1, 6)) as source_order,
        unnest(list_transform(variances, lambda part: part / total) || [stated / (stated + total)])
            as share
    from components
    where total > 1e-18
),

known as (
    select * from shares
    where share is not null
)

select
    outcome,
    source,
    n_quantities,
    estimate as share,
    estimate - {{ t_margin('error', 'n_quantities - 1') }} as share_low,
    2 * estimate - share_low as share_high,
    source_order
from ({{ over_quantities('known', 'share', 'outcome, source, source_order', by_model=false) }})
