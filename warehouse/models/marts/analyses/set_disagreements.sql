select
    set_id,
    coalesce(is_headline, false) as is_headline,
    {{ disagreement_columns() }}
from {{ ref('int_quantities_compared') }}
left join {{ ref('int_sets_listed') }} using (quantity_id)
