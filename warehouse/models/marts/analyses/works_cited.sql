select
    citations.model_id,
    citations.quantity_id,
    citations.first_author,
    citations.year,
    count(distinct citations.run_index) as n_citing_runs,
    n_citing_runs / cells.n_runs as citing_share
from {{ ref('citations') }} as citations
inner join {{ ref('cells') }} as cells using (model_id, quantity_id)
where cells.arm = {{ lead_arm() }} and citations.first_author is not null
group by
    citations.model_id, citations.quantity_id, citations.first_author, citations.year, cells.n_runs
