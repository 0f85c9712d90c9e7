with quantities as (
    select
        *,
        unnest(list_distinct([quantity_id] || former_ids)) as stored_id
    from {{ ref('quantities') }}
)

select
    descriptions.import_id,
    quantities.quantity_id,
    descriptions.field,
    descriptions.text as text_then,
    coalesce(
        case descriptions.field
            {% for field in ['name', 'definition', 'interpretation', 'population', 'unit'] %}
                when '{{ field }}' then quantities.{{ field }}
            {% endfor %}
        end,
        ''
    ) as text_now
from {{ source('raw', 'descriptions') }} as descriptions
inner join quantities on descriptions.quantity_id = quantities.stored_id
