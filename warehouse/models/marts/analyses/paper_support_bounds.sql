select
    quantity_id,
    quantity_name,
    lower_support,
    upper_support
from {{ ref('panel_quantities') }}
