select
    * exclude (name, sets, sign_clarifier, options),
    name as quantity_name,
    rowid + 1 as quantity_order,
    sign_clarifier is not null as has_sign_clarifier,
    list_sort(list_distinct([
        nullif(trim(item), '')
        for item in regexp_split_to_array(lower(coalesce(sets, '')), '[;,|\n]')
    ])) as set_ids,
    -- An event is the case of two ordered options.
    if(kind = 'event', ['no', 'yes'], string_split(quantities.options, ';')) as options,
    if(
        kind = 'event',
        true_value::integer + 1,
        list_position(string_split(quantities.options, ';'), true_option)
    ) as true_place
from {{ ref('quantities') }} as quantities
where not is_excluded
