with runs as (
    select * from {{ ref('int_runs_read') }}
    where is_usable
),

-- The size of the middle answer to each question, and of the ends that the answers reach.
typical as (
    select
        quantity_id,
        quantile_disc(abs(point), 0.5) as usual_size,
        quantile_disc(greatest(abs(quantiles[1]), abs(quantiles[-1])), 0.5) as usual_most,
        quantile_disc(greatest(quantiles[1], -quantiles[-1], 0), 0.5) as usual_least
    from runs
    group by quantity_id
),

sizes as (
    select
        arm,
        model_id,
        quantity_id,
        avg(abs(point)) as mean_size
    from runs
    where persona_id is null -- who may well disagree
    group by arm, model_id, quantity_id
)

select
    'outside_support' as issue,
    runs.arm,
    runs.model_id,
    runs.quantity_id,
    runs.run_index,
    format(
        'The answer runs from {:.12g} to {:.12g}, where the support is {}.',
        least(runs.point, runs.quantiles[1]),
        greatest(runs.point, runs.quantiles[-1]),
        {{ range_in_words('quantities.lower_support', 'quantities.upper_support') }}
    ) as detail
from runs
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
where
    least(runs.point, runs.quantiles[1]) < quantities.lower_support
    or greatest(runs.point, runs.quantiles[-1]) > quantities.upper_support
union all
select
    slips.slip as issue,
    arm,
    model_id,
    quantity_id,
    run_index,
    slips.detail || ' It is left out of every result.' as detail
from {{ ref('int_slips_found') }} as slips
inner join {{ ref('int_slots_filled') }} using (attempt_id)
union all
select
    'far_from_others' as issue,
    arm,
    model_id,
    quantity_id,
    run_index,
    format(
        'Its median is {:.4g}, where the usual answer is about {:.4g} in size. It may be right, '
        || 'and is kept. Check whether it is in another unit.',
        point, usual_size
    ) as detail
from runs
inner join typical using (quantity_id)
inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
where
    -- Far in ratio, and with no overlap. On log and logit, a hundredfold may be honest dissent.
    (
        abs(point) > if(scale = 'linear', 50, 500) * usual_size
        and greatest(quantiles[1], -quantiles[-1]) > 5 * usual_most and usual_most > 0
    ) or (
        abs(point) < usual_size / if(scale = 'linear', 50, 500)
        and greatest(abs(quantiles[1]), abs(quantiles[-1])) < usual_least / 5 and point != 0
    )
union all by name
select
    'signs_cancel' as issue,
    arm,
    model_id,
    quantity_id,
    format(
        '{} runs are positive and {} negative, and they cancel to a center of {:.3g}.',
        n_positive_runs, n_negative_runs, center
    ) as detail
from {{ ref('cells') }}
inner join sizes using (arm, model_id, quantity_id)
inner join {{ ref('int_quantities_scaled') }} using (quantity_id)
where
    frame.scale = 'linear' and least(n_positive_runs, n_negative_runs) >= n_runs / 5
    and abs(center) < mean_size / 2
