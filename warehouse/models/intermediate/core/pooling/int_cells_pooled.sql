select
    specs.spec_id,
    specs.is_chosen,
    specs.has_paper_conventions,
    mixed.* exclude (
        spec_id, mean_point, median_point, quantiles, between_variance, within_variance
    ),
    {{ from_working('mixed.median_point') }} as median_point,
    {% for name in ['p05', 'p25', 'p50', 'p75', 'p95'] %}
        {{ from_working('mixed.quantiles[' ~ loop.index ~ ']') }} as pooled_{{ name }},
    {% endfor %}
    case specs.center_rule
        when 'mean' then mixed.mean_point
        when 'median' then mixed.median_point
        when 'mixture_median' then mixed.quantiles[3]
    end as working_center,
    {{ from_working('working_center') }} as center,
    pooled_p95 - pooled_p05 as width_90,
    mixed.quantiles[5] - mixed.quantiles[1] as working_width_90,
    {{ reported_width('pooled_p05', 'pooled_p95') }} as reported_width_90,
    sqrt(between_variance) as between_sd,
    sqrt(within_variance) as within_sd,
    between_variance / nullif(between_variance + within_variance, 0) as between_share,
    scaled.frame.scale = 'linear' as is_linear,
    scaled.yardstick
from {{ ref('int_specifications_chosen') }} as specs
inner join {{ ref('int_cells_mixed') }} as mixed on specs.mixture_spec_id = mixed.spec_id
inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
-- The same cells as the specifications that vary the tails.
where
    specs.is_reading
    or (mixed.arm = {{ lead_arm() }} and mixed.quantity_id in {{ grid_quantities() }})
