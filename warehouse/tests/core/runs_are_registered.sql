select
    if(is_model_registered, 'quantities.csv lacks ' || quantity_id, 'models.csv lacks ' || model_id)
        as lack,
    format('which has {:,} stored attempts', count(*)) as size
from {{ ref('int_attempts_parsed') }}
where not (is_model_registered and is_quantity_registered)
group by lack
