select
    cells.arm,
    baseline.arm as baseline_arm,
    cells.model_id,
    models.model_name,
    cells.quantity_id,
    quantities.quantity_name,
    baseline.center as baseline_center,
    cells.center,
    cells.center - baseline.center as center_change,
    baseline.pooled_p05 as baseline_p05,
    baseline.pooled_p95 as baseline_p95,
    baseline.width_90 as baseline_width_90,
    cells.pooled_p05,
    cells.pooled_p95,
    cells.width_90
from {{ ref('cells') }} as cells
inner join {{ ref('stg_registry__models') }} as models using (model_id)
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
inner join {{ ref('cells') }} as baseline using (model_id, quantity_id)
left join {{ ref('stg_registry__arms') }} as arms on cells.arm = arms.arm
-- An arm that was imported under a new name, and never registered, is set against main.
where cells.arm != baseline.arm and baseline.arm = if(arms.arm is null, {{ main_arm() }}, arms.baseline_arm)
