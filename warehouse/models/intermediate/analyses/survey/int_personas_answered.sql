-- A persona's answer is a number: its point, an event's chance or an ordered option's place. Where
-- a question has options, each one's chance is a further row.
with chances as (
    select
        *,
        bool_and(list_max(chances) = 1) over (partition by arm, model_id, quantity_id) as is_picked
    from {{ ref('int_events_read') }}
    where is_usable and persona_id is not null
)

{% set answer = 'arm, model_id, quantity_id, persona_id, is_benchmark' %}

select
    {{ answer }},
    'number' as kind,
    false as is_picked,
    '' as option,
    point as y
from {{ ref('int_runs_read') }}
where is_usable and persona_id is not null
union all
select
    {{ answer }},
    kind,
    is_picked,
    '' as option,
    place as y
from chances
where kind != 'choice'
union all
select
    {{ answer }},
    kind,
    is_picked,
    unnest(options) as option,
    unnest(chances.chances) as y
from chances
where kind != 'event'
