-- Events part from numbers here. A slot is filled by its first usable attempt, in either reading.
select
    arm,
    model_id,
    quantity_id,
    run_index,
    attempt_id,
    is_readable as is_usable,
    is_after_resolution,
    served_model,
    if(is_readable, probability, null) as probability,
    count(*) over slot as n_attempts
from {{ ref('int_attempts_parsed') }}
where is_event and run_index is not null
window slot as (partition by arm, model_id, quantity_id, run_index)
qualify row_number() over (slot order by is_readable desc, is_answered desc, attempt_id asc) = 1
