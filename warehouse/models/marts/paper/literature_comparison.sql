select
    quantity_id,
    quantities.quantity_name,
    literature.rowid + 1 as row_order,
    literature.estimate_kind,
    literature.coverage,
    literature.estimate,
    literature.estimate_lower,
    literature.estimate_upper,
    literature.work,
    beliefs.pooled_p05,
    beliefs.pooled_p50,
    beliefs.pooled_p95,
    beliefs.arm
from {{ ref('literature') }} as literature
inner join {{ ref('panel_beliefs') }} as beliefs using (quantity_id)
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
