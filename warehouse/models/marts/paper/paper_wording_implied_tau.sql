select
    models.model_id,
    models.model_name,
    original.tau_p05 as original_tau_p05,
    original.tau_p50 as original_tau_p50,
    original.tau_p95 as original_tau_p95,
    original.plausible_share as original_plausible_share,
    original.band as original_band,
    revised.tau_p05,
    revised.tau_p50,
    revised.tau_p95,
    revised.plausible_share,
    revised.band,
    revised.tau_p50 - original.tau_p50 as tau_change,
    original.arm
from {{ ref('int_conventions_audited') }} as original
inner join {{ ref('int_conventions_audited') }} as revised using (spec_id, model_id)
inner join {{ ref('stg_registry__models') }} as models using (model_id)
where original.is_chosen and original.arm = 'original-wording' and revised.arm = {{ main_arm() }}
