{% set columns = [
    'quantity_id', 'quantity_name', 'quantity_order', 'definition', 'interpretation', 'population',
    'unit', 'lower_support', 'upper_support', 'set_ids', 'has_sign_clarifier', 'review_lower',
    'review_upper', 'review_source', 'true_value', 'true_value_source'
] %}

select
    {{ columns | join(', ') }},
    {{ label_columns(ref('stg_registry__quantities'), columns) }}
    labels
from {{ ref('stg_registry__quantities') }}
