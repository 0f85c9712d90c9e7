with answers as (
    select
        runs.*,
        quantities.scale,
        quantities.true_value
    from {{ ref('int_runs_read') }} as runs
    inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
    where runs.is_chosen and runs.quantiles is not null
)

select
    'truth_outside_support' as issue,
    quantity_id,
    format(
        'The true value is {:.12g}, where the support is {}. Correct one of them.',
        true_value,
        {{ range_in_words(low_bound(), 'upper_support') }}
    ) as detail
from {{ ref('stg_registry__quantities') }}
where
    true_value < lower_support or true_value > upper_support
    or {{ is_off_the_scale('[true_value]') }}
union all by name
select
    'spans_magnitudes' as issue,
    quantity_id,
    'The answers span orders of magnitude, so the largest decide the pool. Consider setting '
    || 'scale to log in quantities.csv, or to logit for a chance.' as detail
from answers
where scale = 'linear'
group by quantity_id
having
    min(quantiles[1]) >= 0 and (
        median(quantiles[-1] / nullif(quantiles[1], 0)) >= 99.9
        or quantile_disc(point, 0.75) >= 99.9 * nullif(quantile_disc(point, 0.26), 0)
    )
union all by name
select
    'few_shared_levels' as issue,
    arm,
    quantity_id,
    'The runs share fewer than three levels, and only shared levels are scored.' as detail
from answers
where true_value is not null
group by arm, quantity_id
having len({{ shared_levels('levels') }}) < 3
