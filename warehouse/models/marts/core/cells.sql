select
    pooled.arm,
    pooled.model_id,
    pooled.quantity_id,
    pooled.n_runs,
    pooled.center,
    pooled.median_point,
    pooled.pooled_p05,
    pooled.pooled_p25,
    pooled.pooled_p50,
    pooled.pooled_p75,
    pooled.pooled_p95,
    pooled.width_90,
    pooled.reported_width_90,
    pooled.is_normal_fallback,
    pooled.within_sd,
    pooled.between_sd,
    pooled.between_share,
    modelled.reml_center,
    modelled.reml_latent_p05,
    modelled.reml_latent_p95,
    modelled.reml_predictive_p05,
    modelled.reml_predictive_p95,
    modelled.reml_tau,
    modelled.bayes_center,
    modelled.bayes_latent_p05,
    modelled.bayes_latent_p95,
    modelled.bayes_predictive_p05,
    modelled.bayes_predictive_p95,
    modelled.bayes_tau
from {{ ref('int_cells_pooled') }} as pooled
left join {{ ref('int_cells_modelled') }} as modelled using (arm, model_id, quantity_id)
where pooled.is_chosen
order by pooled.arm, pooled.model_id, pooled.quantity_id
