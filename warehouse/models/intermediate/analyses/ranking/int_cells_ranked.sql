{% set rivals = 'spec_id, arm, quantity_id' %}

select
    spec_id,
    is_chosen,
    arm,
    model_id,
    quantity_id,
    center,
    reported_width_90,
    between_sd,
    within_sd,
    between_share,
    {{ tie_key('center') }} as center_key,
    {{ average_rank('-abs(center_key)', rivals) }} as magnitude_rank,
    {{ average_rank(tie_key('reported_width_90'), rivals) }} as width_rank,
    {{ average_rank(denoised('width_90'), rivals) }} as exact_width_rank
from {{ ref('int_cells_pooled') }}
