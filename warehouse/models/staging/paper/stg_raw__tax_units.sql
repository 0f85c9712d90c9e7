-- Of several files of microdata, the one imported last counts.
with latest as (
    select
        import_id,
        parse_filename(source) as file_name
    from {{ source('raw', 'active_imports') }}
    where origin = 'microdata'
    order by import_id desc
    limit 1
)

select
    units.line_number,
    units.file_hash,
    latest.file_name,
    units.agi as agi_usd,
    units.weight,
    units.size
from {{ source('raw', 'tax_units') }} as units
inner join latest using (import_id)
