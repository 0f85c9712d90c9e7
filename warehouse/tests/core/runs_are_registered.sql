select
    case
        when not is_model_registered then 'models.csv lacks ' || model_id
        when not is_quantity_registered then 'quantities.csv lacks ' || quantity_id
        else 'personas.csv lacks ' || persona_id
    end as lack,
    format('which has {:,} stored attempts', count(*)) as size
from {{ ref('int_attempts_parsed') }}
where not (is_model_registered and is_quantity_registered and is_persona_registered)
group by lack
