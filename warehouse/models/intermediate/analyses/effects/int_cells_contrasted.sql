-- One cell against the same cell of its baseline: Welch's test, made safe for identical runs.
with cells as (
    select
        *,
        if(n_runs > 1 and usual_variance > 0, (sum_of_squares + usual_variance) / n_runs ** 2, null)
            as squared_error
    from {{ ref('int_cells_measured') }}
),

tested as materialized (
    select
        cells.arm,
        cells.model_id,
        cells.quantity_id,
        cells.outcome,
        cells.yardstick,
        {{ denoised('cells.mean_y - baseline.mean_y') }} != 0 as has_moved,
        (cells.mean_y - baseline.mean_y) * has_moved::integer as change,
        sqrt(cells.squared_error + baseline.squared_error) as error,
        error ** 4 / (
            cells.squared_error ** 2 / (cells.n_runs - 1)
            + baseline.squared_error ** 2 / (baseline.n_runs - 1)
        ) as degrees_of_freedom,
        {{ t_margin('error', 'degrees_of_freedom') }} as margin,
        {{ t_p_value('change', 'error', 'degrees_of_freedom') }} as p_value
    from cells
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
    inner join cells as baseline using (model_id, quantity_id, outcome)
    where baseline.arm = arms.contrast_arm
),

ranked as (
    select
        *,
        p_value * count(p_value) over (partition by arm, outcome)
        / row_number() over (partition by arm, outcome order by p_value) as stepped
    from tested
)

select
    * exclude (stepped),
    -- Benjamini and Hochberg's adjustment, over the arm's cells.
    min(stepped) over (partition by arm, outcome order by p_value desc nulls first) as p_bh
from ranked
