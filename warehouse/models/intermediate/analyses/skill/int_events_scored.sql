-- A forecast is one run, or the mean of a cell's runs (which has no run index).
select
    arm,
    model_id,
    quantity_id,
    run_index,
    true_value as truth,
    count(*) as n_runs,
    -- Means that are equal but for rounding have to meet on the reliability curve.
    round(avg(runs.probability), 14) as forecast,
    {{ brier_score('forecast') }} as brier
from {{ ref('int_events_read') }} as runs
inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
where is_usable and not is_after_resolution and true_value is not null
group by arm, model_id, quantity_id, true_value, rollup (run_index)
