select
    set_id,
    measure,
    omitted_quantity_id,
    model_id,
    mean_rank,
    place
from {{ ref('int_ranks_varied') }}
where omitted_quantity_id is not null
