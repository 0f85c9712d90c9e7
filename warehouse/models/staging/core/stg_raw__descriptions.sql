with quantities as (
    select
        *,
        unnest(list_distinct([quantity_id] || former_ids)) as stored_id
    from {{ ref('quantities') }}
)

-- A description holds for all arms. Context is noted for an arm, since it may differ by round.
select distinct
    descriptions.import_id,
    quantities.quantity_id,
    arms.arm,
    descriptions.field,
    descriptions.text as text_then,
    coalesce(
        case descriptions.field
            {% for field in ['name', 'definition', 'interpretation', 'population', 'unit'] %}
                when '{{ field }}' then quantities.{{ field }}
            {% endfor %}
            when 'context' then context.context
            else coalesce(context.labels[descriptions.field], quantities.labels[descriptions.field])
        end,
        ''
    ) as text_now
from {{ source('raw', 'descriptions') }} as descriptions
inner join quantities on descriptions.quantity_id = quantities.stored_id
left join {{ arms_by_condition() }} as arms on descriptions.condition = arms.condition
left join {{ ref('context') }} as context
    on
        quantities.quantity_id = context.quantity_id
        and arms.round is not distinct from context.round
where descriptions.condition is null or not arms.has_lost_its_round
