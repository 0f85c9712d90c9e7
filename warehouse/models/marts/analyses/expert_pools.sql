select
    set_id,
    weighting,
    cutoff,
    calibration_score,
    information_score,
    combined_score,
    answers as pooled_answers,
    {{ as_fractions('levels') }} as levels
from {{ ref('int_pools_scored') }}
