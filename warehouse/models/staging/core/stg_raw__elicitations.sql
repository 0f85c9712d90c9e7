select
    requests.line_hash,
    requests.record
from {{ source('raw', 'requests') }} as requests
inner join {{ source('raw', 'active_imports') }} as imports using (import_id)
where imports.origin = 'elicit'
