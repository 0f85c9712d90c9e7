select
    fact_id,
    fact_kind,
    fact_name,
    fact_order,
    text_value,
    if(text_value is null, value, null) as value,
    number_format
from {{ ref('int_facts_named') }}
where is_chosen
order by fact_order
