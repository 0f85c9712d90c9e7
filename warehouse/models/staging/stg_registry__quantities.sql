select
    quantity_id,
    name as quantity_name,
    interpretation,
    population,
    unit,
    lower_support,
    upper_support,
    review_lower,
    review_upper,
    review_source,
    true_value,
    true_value_source,
    rowid + 1 as quantity_order,
    nullif(definition, 'none') as definition,
    sign_clarifier is not null as has_sign_clarifier,
    list_sort(list_distinct(coalesce({{ split_list('lower(sets)') }}, []))) as set_ids
from {{ ref('quantities') }}
