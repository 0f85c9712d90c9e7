select
    'rereading' as finding_kind,
    'rereading' as page,
    'rereading' as topic,
    arm,
    model_id,
    quantity_id,
    'count' as unit,
    sum(n_misrecorded_runs) over () as estimate,
    if(abs(shift) > 1e-9, [
        {{ detail("'published'", unit="'own unit'", value='published_center') }},
        {{ detail("'corrected'", unit="'own unit'", value='corrected_center') }}
    ], []) as details,
    (
        select count(*) from {{ ref('paper_runs') }} as runs
        where runs.arm = {{ main_arm() }}
    ) as n_runs
from {{ ref('reading_changes') }}
where arm = {{ main_arm() }} and n_misrecorded_runs > 0
qualify row_number() over (order by abs(shift) desc, model_id asc, quantity_id asc) = 1
