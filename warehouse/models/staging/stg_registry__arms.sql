select
    arm,
    notes,
    case when arm != 'main' then nullif(coalesce(baseline, 'main'), 'none') end as baseline_arm,
    clarification is not null as has_clarification,
    coalesce(has_tools, false) as has_tools
from {{ ref('arms') }}
