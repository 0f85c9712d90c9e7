select distinct
    attempts.model_id,
    attempts.quantity_id
from {{ ref('int_attempts_parsed') }} as attempts
left join {{ ref('stg_registry__models') }} as models using (model_id)
left join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
where models.model_id is null or quantities.quantity_id is null
