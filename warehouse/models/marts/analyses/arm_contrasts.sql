with positions as (
    select * from {{ ref('int_cells_contrasted') }}
    where outcome = 'position'
),

spreads as (
    select * from {{ ref('int_cells_contrasted') }}
    where outcome = 'spread'
)

select
    cells.arm,
    baseline.arm as baseline_arm,
    cells.model_id,
    models.model_name,
    cells.quantity_id,
    quantities.quantity_name,
    baseline.center as baseline_center,
    cells.center,
    if(
        abs(cells.center - baseline.center) < 1e-13 * (abs(cells.center) + cells.width_90),
        0,
        cells.center - baseline.center
    ) as center_change,
    baseline.pooled_p05 as baseline_p05,
    baseline.pooled_p95 as baseline_p95,
    baseline.width_90 as baseline_width_90,
    cells.pooled_p05,
    cells.pooled_p95,
    cells.width_90,
    scaled.yardstick * positions.change as shift,
    scaled.yardstick * (positions.change - positions.margin) as shift_low,
    scaled.yardstick * (positions.change + positions.margin) as shift_high,
    positions.p_value,
    positions.p_bh,
    exp(spreads.change) as spread_ratio,
    exp(spreads.change - spreads.margin) as spread_ratio_low,
    exp(spreads.change + spreads.margin) as spread_ratio_high,
    spreads.p_value as spread_p_value,
    spreads.p_bh as spread_p_bh,
    arms.is_generated or arms.round_order > 1 as is_generated,
    positions.change as position_shift,
    positions.change - positions.margin as position_shift_low,
    positions.change + positions.margin as position_shift_high,
    {{ is_clear('positions.p_bh') }} as is_clear,
    if(scaled.scale = 'log', cells.center / nullif(baseline.center, 0), null) as center_ratio
from {{ ref('cells') }} as cells
inner join {{ ref('int_arms_listed') }} as arms using (arm)
inner join {{ ref('stg_registry__models') }} as models using (model_id)
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
left join positions using (arm, model_id, quantity_id)
left join spreads using (arm, model_id, quantity_id)
inner join {{ ref('cells') }} as baseline using (model_id, quantity_id)
where baseline.arm = arms.contrast_arm and cells.arm != baseline.arm
