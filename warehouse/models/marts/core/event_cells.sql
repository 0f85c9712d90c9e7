select
    arm,
    model_id,
    quantity_id,
    count(*) as n_runs,
    {{ exact_mean('runs.probability', 'run_index') }} as probability,
    min(runs.probability) as lowest_probability,
    max(runs.probability) as highest_probability
from {{ ref('int_events_read') }} as runs
where is_usable
group by arm, model_id, quantity_id
