{% set keys = 'factor, level, outcome' %}

-- The study so far, taken as a pilot. For a ratio of means, each side is divided by its mean, which
-- gives the variance of the ratio's log (the delta method).
with families as (
    select
        *,
        if(is_ratio_of_means, nullif(avg(mean_y) over compared, 0), 1) as unit,
        if(is_ratio_of_means, nullif(avg(reference_y) over compared, 0), 1) as reference_unit,
        mean_y / unit - reference_y / reference_unit as change,
        run_variance / unit ** 2 + reference_variance / reference_unit ** 2 as one_run_noise,
        noise / unit ** 2 + reference_noise / reference_unit ** 2 as pilot_noise
    from {{ ref('int_families_compared') }}
    where model_id is null and mean_y is not null
    window compared as (partition by {{ keys }})
),

pilots as (
    select
        {{ keys }},
        is_ratio,
        is_accuracy,
        -- A pilot's variance is itself uncertain, and more so for scores, which have long tails.
        if(any_value(is_ratio_of_means), 2.5, 1.5)::double as allowance,
        count(*) as n_pilot_families,
        avg(n_questions) as questions_per_family,
        avg(one_run_noise) as run_variance,
        if(var_samp(change) > avg(pilot_noise), var_samp(change) - avg(pilot_noise), 0)
            as family_variance,
        case
            when ({{ keys }}) in (select ({{ keys }}) from {{ ref('int_personas_compared') }})
                then 'A plan counts repeated runs, and the runs of a survey are personas.'
            when count(one_run_noise) < {{ fewest_families() }}
                then 'A pilot needs two runs at both levels on five quantities or families.'
            when var_samp(change) + avg(one_run_noise) < 1e-20 then 'Nothing varied in the pilot.'
        end as no_plan_reason
    from families
    group by {{ keys }}, is_ratio, is_accuracy
),

-- What a usable run has cost, with the attempts that failed.
prices as (
    select
        arm,
        model_id,
        sum(costs.cost_usd) / nullif(sum(cells.n_runs), 0) as run_cost_usd
    from {{ ref('int_requests_costed') }} as costs
    inner join {{ ref('int_cells_counted') }} as cells using (arm, model_id, quantity_id)
    where costs.n_unpriced_requests = 0
    group by arm, model_id
),

designs as (
    select
        {{ keys }},
        any_value(pairs.reference_level) as reference_level,
        min(pairs.level_order) as level_order,
        count(distinct pairs.model_id) as n_models,
        2 * count(*) as n_cells,
        if(
            count(mine.run_cost_usd + reference.run_cost_usd) = count(*),
            sum(mine.run_cost_usd + reference.run_cost_usd),
            null
        ) as cost_usd
    from {{ ref('int_cells_paired') }} as pairs
    left join prices as mine using (arm, model_id)
    left join prices as reference
        on pairs.reference_arm = reference.arm and pairs.model_id = reference.model_id
    where pairs.option = '' and pairs.model_id not in {{ benchmarks() }}
    group by {{ keys }}
)

select
    factor,
    level,
    reference_level,
    outcome,
    choices.n_runs,
    if(no_plan_reason is null, allowance * (family_variance + run_variance / n_runs), null)
        as variance,
    allowance,
    if(no_plan_reason is null, family_variance, null) as family_variance,
    if(no_plan_reason is null, run_variance, null) as run_variance,
    questions_per_family,
    n_runs * n_cells / n_pilot_families as runs_per_family,
    n_runs * cost_usd / n_pilot_families as cost_per_family_usd,
    n_pilot_families,
    n_models,
    is_ratio,
    is_accuracy,
    no_plan_reason,
    level_order
from pilots
inner join designs using ({{ keys }})
cross join (values (2), (3), (5), (15)) as choices (n_runs)
