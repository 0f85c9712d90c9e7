select
    arm,
    model_id,
    quantity_id
from {{ ref('int_attempts_parsed') }}
where is_answered
group by arm, model_id, quantity_id
having count(distinct prompt_hash) > 1
