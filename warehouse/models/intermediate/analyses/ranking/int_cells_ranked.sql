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
    working_center,
    if(is_linear, reported_width_90, working_width_90) as compared_width,
    {{ tie_key('working_center') }} as center_key,
    if(is_linear, abs(center_key), {{ significant('abs(center)') }}) as magnitude_key,
    {{ average_rank('-magnitude_key', rivals) }} as magnitude_rank,
    {{ average_rank(tie_key('compared_width'), rivals) }} as width_rank,
    {{ average_rank(rounded_key('working_width_90'), rivals) }} as exact_width_rank
from {{ ref('int_cells_pooled') }}
