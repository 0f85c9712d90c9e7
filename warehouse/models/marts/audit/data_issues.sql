with findings as (
    select * from {{ ref('int_runs_checked') }}
    union all by name
    select * from {{ ref('int_cells_checked') }}
    union all by name
    select * from {{ ref('int_cells_flagged') }}
    union all by name
    select * from {{ ref('int_prompts_checked') }}
    union all by name
    select
        'rejected_line' as issue,
        arm,
        format('Import {} ({}), line {}: {}.', import_id, file_name, line_number, reason) as detail
    from {{ ref('stg_raw__rejected_lines') }}
)

select
    issue,
    arm,
    model_id,
    quantity_id,
    run_index,
    detail
from findings
order by all
