select
    compared.quantity_id,
    quantities.quantity_name,
    quantities.review_lower,
    quantities.review_upper,
    compared.n_models_in_range,
    compared.n_models,
    compared.lowest_center,
    compared.highest_center,
    quantities.review_source
from {{ ref('int_quantities_compared') }} as compared
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
where compared.is_chosen and compared.arm = {{ lead_arm() }} and quantities.review_lower is not null
