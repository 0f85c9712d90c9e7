select
    specs.spec_id,
    specs.is_chosen,
    specs.has_paper_conventions,
    mixed.* exclude (spec_id, mean_point, quantiles, between_variance, within_variance),
    mixed.quantiles[1] as pooled_p05,
    mixed.quantiles[2] as pooled_p25,
    mixed.quantiles[3] as pooled_p50,
    mixed.quantiles[4] as pooled_p75,
    mixed.quantiles[5] as pooled_p95,
    case specs.center_rule
        when 'mean' then mixed.mean_point
        when 'median' then mixed.median_point
        when 'mixture_median' then pooled_p50
    end as center,
    pooled_p95 - pooled_p05 as width_90,
    {{ reported_width('pooled_p05', 'pooled_p95') }} as reported_width_90,
    sqrt(between_variance) as between_sd,
    sqrt(within_variance) as within_sd,
    between_variance / nullif(between_variance + within_variance, 0) as between_share
from {{ ref('int_specifications_chosen') }} as specs
inner join {{ ref('int_cells_mixed') }} as mixed on specs.mixture_spec_id = mixed.spec_id
-- The same cells as the specifications that vary the tails.
where specs.is_reading or (mixed.arm = {{ lead_arm() }} and mixed.quantity_id in {{ grid_quantities() }})
