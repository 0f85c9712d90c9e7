select
    * exclude (name, sets, sign_clarifier),
    name as quantity_name,
    rowid + 1 as quantity_order,
    sign_clarifier is not null as has_sign_clarifier,
    list_sort(list_distinct(coalesce({{ split_list('lower(sets)') }}, []))) as set_ids
from {{ ref('quantities') }}
where not is_excluded
