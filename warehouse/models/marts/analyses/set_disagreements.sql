select
    sets.set_id,
    sets.is_headline,
    compared.quantity_id,
    quantities.quantity_name,
    compared.n_models,
    compared.lowest_model_name,
    compared.lowest_center,
    compared.highest_model_name,
    compared.highest_center,
    compared.spread,
    compared.mean_width_90,
    compared.spread_to_width,
    if(quantities.scale = 'log', highest_center / nullif(lowest_center, 0), null) as center_ratio,
    if(quantities.scale = 'linear', null, compared.working_spread) as working_spread,
    if(quantities.scale = 'linear', null, compared.working_width) as working_width
from {{ ref('int_quantities_compared') }} as compared
inner join {{ ref('int_sets_listed') }} as sets using (quantity_id)
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
where compared.is_chosen and compared.arm = {{ lead_arm() }}
