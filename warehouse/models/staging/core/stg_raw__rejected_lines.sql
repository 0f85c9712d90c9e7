select
    lines.import_id,
    lines.line_number,
    arms.arm,
    lines.reason,
    -- The rest of the path belongs to the importer's machine, not to the study.
    parse_filename(imports.source) as file_name
from {{ source('raw', 'rejected_lines') }} as lines
inner join {{ source('raw', 'active_imports') }} as imports using (import_id)
inner join {{ arms_by_condition() }} as arms using (condition)
