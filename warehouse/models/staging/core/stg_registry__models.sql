select
    * exclude (name),
    rowid + 1 as model_order,
    coalesce(name, model_id) as model_name
from {{ ref('models') }}
where not is_excluded
