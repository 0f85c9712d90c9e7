select
    ranges.quantity_id,
    ranges.quantity_name,
    ranges.review_lower,
    ranges.review_upper,
    ranges.n_models_in_range,
    ranges.n_models,
    ranges.lowest_center,
    ranges.highest_center,
    ranges.review_source
from {{ ref('review_ranges') }} as ranges
inner join {{ ref('int_sets_listed') }} as sets using (quantity_id)
where sets.set_id = 'labor-tax' and {{ has_paper_quantities() }}
