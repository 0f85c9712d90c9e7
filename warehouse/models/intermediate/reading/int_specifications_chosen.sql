-- Specifications that agree on the choices behind a step share the first one's work.
select
    specs.*,
    specs.rowid + 1 as spec_order,
    specs.spec_id
    = coalesce(nullif({{ literal(requested_reading()) }}, ''), settings.reading) as is_chosen,
    first(specs.spec_id) over (
        partition by specs.uses_recorded_numbers, specs.has_paper_conventions order by spec_order
    ) as runs_spec_id,
    first(specs.spec_id) over (
        partition by specs.uses_recorded_numbers, specs.has_paper_conventions, specs.tail_rule
        order by spec_order
    ) as mixture_spec_id
from {{ ref('specifications') }} as specs
cross join {{ ref('settings') }} as settings
