select
    arm,
    notes,
    if(arm = 'main', null, nullif(coalesce(baseline, 'main'), 'none')) as baseline_arm,
    clarification is not null as has_clarification,
    coalesce(has_tools, false) as has_tools
from {{ ref('arms') }}
