with findings as (
    select * from {{ ref('int_runs_checked') }}
    union all by name
    select * from {{ ref('int_cells_checked') }}
    union all by name
    select * from {{ ref('int_prompts_checked') }}
    union all by name
    select * from {{ ref('int_edits_checked') }}
    union all by name
    select * from {{ ref('int_quantities_checked') }}
    union all by name
    select * from {{ ref('int_protocols_checked') }}
    union all by name
    select
        'rejected_line' as issue,
        arms.arm,
        -- The rest of the path belongs to the importer's machine, not to the study.
        format(
            'Import {} ({}), line {}: {}.',
            import_id, parse_filename(imports.source), lines.line_number, lines.reason
        ) as detail
    from {{ source('raw', 'rejected_lines') }} as lines
    inner join {{ source('raw', 'active_imports') }} as imports using (import_id)
    inner join {{ arms_by_condition() }} as arms using (condition)
)

select
    findings.issue,
    findings.arm,
    findings.model_id,
    findings.quantity_id,
    findings.run_index,
    findings.detail,
    -- Once a kind has grown, nothing says which of its rows are the new ones.
    coalesce(count(*) over (partition by findings.issue) <= accepted.count, false) as is_accepted,
    accepted.reason as accepted_reason
from findings
left join {{ ref('accepted_issues') }} as accepted using (issue)
order by all
