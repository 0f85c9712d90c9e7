with cells as (
    select * from {{ ref('int_cells_pooled') }}
    where
        arm = {{ lead_arm() }} and spec_id in (
            select spec_id from {{ ref('int_specifications_chosen') }}
            where is_chosen or (is_reading and has_two_readings)
        )
),

standings as (
    select
        cells.is_chosen,
        cells.model_id,
        cells.quantity_id,
        {{ average_rank(
            denoised('-cells.working_center / cells.yardstick'), 'cells.spec_id, cells.quantity_id'
        ) }} as center_rank,
        count(*) over question as n_models,
        (cells.working_center - median(cells.working_center) over question)
        / nullif(avg(cells.working_width_90) over question, 0) as offset_to_width,
        cells.center - earlier.center as change_from_predecessor
    from cells
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    left join cells as earlier
        on
            cells.spec_id = earlier.spec_id and models.predecessor_id = earlier.model_id
            and cells.quantity_id = earlier.quantity_id
    window question as (partition by cells.spec_id, cells.quantity_id)
),

others as (
    select * from standings
    where not is_chosen
)

select
    chosen.* exclude (is_chosen),
    other.center_rank as other_center_rank,
    other.change_from_predecessor as other_change_from_predecessor
from standings as chosen
left join others as other using (model_id, quantity_id)
where chosen.is_chosen
