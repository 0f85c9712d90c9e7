-- Cells whose pooled summary could mislead.
with cells as (
    select *
    from {{ ref('int_cells_pooled') }}
    inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
    where is_chosen
),

sizes as (
    select
        arm,
        model_id,
        quantity_id,
        avg(abs(point)) as mean_size
    from {{ ref('int_runs_read') }}
    where is_chosen
    group by arm, model_id, quantity_id
)

select
    'signs_cancel' as issue,
    arm,
    model_id,
    quantity_id,
    format(
        '{} runs are positive and {} negative, and they cancel to a center of {:.3g}.',
        n_positive_runs, n_negative_runs, center
    ) as detail
from cells
inner join sizes using (arm, model_id, quantity_id)
where
    is_linear and least(n_positive_runs, n_negative_runs) >= n_runs / 5
    and abs(center) < mean_size / 2
union all
select
    'end_set_by_bound' as issue,
    cells.arm,
    cells.model_id,
    cells.quantity_id,
    if(
        cells.is_normal_fallback,
        'An end of the interval is clipped at the support bound.',
        format(
            'An end moves by {:.0f}% of the width if tails stop short of the bounds.',
            100 * tails.tail_width_share
        )
    ) as detail
from cells
left join {{ ref('int_tails_compared') }} as tails
    on
        cells.spec_id = tails.spec_id and cells.arm = {{ lead_arm() }}
        and cells.model_id = tails.model_id and cells.quantity_id = tails.quantity_id
where
    if(
        cells.is_normal_fallback,
        cells.pooled_p05 = cells.lower_support or cells.pooled_p95 = cells.upper_support,
        tails.tail_width_share > 1 / 3
    )
