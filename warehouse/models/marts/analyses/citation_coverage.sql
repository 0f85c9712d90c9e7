select
    model_id,
    count(*) as n_citations,
    count(distinct citation) as n_distinct_citations,
    count(distinct first_author || year) as n_works,
    avg((first_author is null)::integer) as unmatched_share
from {{ ref('citations') }}
group by rollup (model_id)
having count(*) > 0
