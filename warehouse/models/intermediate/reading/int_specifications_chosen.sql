select
    specifications.*,
    specifications.spec_id
    = coalesce(nullif({{ literal(requested_reading()) }}, ''), settings.reading) as is_chosen
from {{ ref('specifications') }} as specifications
cross join {{ ref('settings') }} as settings
