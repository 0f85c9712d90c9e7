with sizes as (
    select
        arm,
        model_id,
        quantity_id,
        avg(abs(point)) as mean_size
    from {{ ref('int_runs_read') }}
    where persona_id is null -- who may well disagree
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
from {{ ref('cells') }}
inner join sizes using (arm, model_id, quantity_id)
inner join {{ ref('int_quantities_scaled') }} using (quantity_id)
where
    frame.scale = 'linear' and least(n_positive_runs, n_negative_runs) >= n_runs / 5
    and abs(center) < mean_size / 2
