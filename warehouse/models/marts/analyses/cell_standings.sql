with main_cells as (
    select * from {{ ref('cells') }}
    where arm = {{ lead_arm() }}
)

select
    cells.model_id,
    cells.quantity_id,
    {{ average_rank('-' ~ denoised('cells.center'), 'cells.quantity_id') }} as center_rank,
    count(*) over question as n_models,
    (cells.center - median(cells.center) over question)
    / nullif(avg(cells.width_90) over question, 0) as offset_to_width,
    cells.center - earlier.center as change_from_predecessor
from main_cells as cells
inner join {{ ref('stg_registry__models') }} as models using (model_id)
left join main_cells as earlier
    on models.predecessor_id = earlier.model_id and cells.quantity_id = earlier.quantity_id
window question as (partition by cells.quantity_id)
