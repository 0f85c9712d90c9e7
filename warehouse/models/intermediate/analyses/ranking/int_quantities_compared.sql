select
    cells.spec_id,
    cells.is_chosen,
    cells.arm,
    cells.quantity_id,
    count(*) as n_models,
    first(models.model_name order by cells.center_key, models.model_order) as lowest_model_name,
    first(models.model_name order by cells.center_key desc, models.model_order asc)
        as highest_model_name,
    count(*) filter (where cells.center < 0 and cells.magnitude_key > 0) as n_negative_centers,
    min(cells.center) as lowest_center,
    max(cells.center) as highest_center,
    if(min(cells.center_key) = max(cells.center_key), 0, highest_center - lowest_center) as spread,
    {{ exact_mean('cells.reported_width_90', 'model_id') }} as mean_width_90,
    (max(cells.working_center) - min(cells.working_center)) * sign(spread) as working_spread,
    {{ exact_mean('cells.compared_width', 'model_id') }} as working_width,
    working_spread / nullif(working_width, 0) as spread_to_width,
    count(*) filter (
        where {{ significant('cells.center * sign(cells.magnitude_key)') }}
        between {{ significant('review_lower') }} and {{ significant('review_upper') }}
    ) as n_models_in_range
from {{ ref('int_cells_ranked') }} as cells
inner join {{ ref('stg_registry__models') }} as models using (model_id)
inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
group by cells.spec_id, cells.is_chosen, cells.arm, cells.quantity_id
