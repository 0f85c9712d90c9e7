-- Sets rank models by the size and the width of their answers, which events do not have.
with numbers as (
    select * from {{ ref('stg_registry__quantities') }}
    where kind = 'number'
),

members as (
    select
        quantity_id,
        unnest(set_ids) as set_id
    from numbers
),

described as (
    select
        members.set_id,
        members.quantity_id,
        sets.rowid as place,
        coalesce(sets.name, members.set_id) as set_name,
        coalesce(sets.short_name, set_name) as set_short_name,
        coalesce(sets.role, 'subpanel') as set_role
    from members
    left join {{ ref('sets') }} as sets on members.set_id = lower(sets.set_id)
),

headline as (
    select coalesce(arg_min(set_id, place), 'all') as headline_id
    from described
    where set_role = 'headline'
),

-- A study that names no headline set rests its headline figures on all its quantities.
completed as (
    select * from described
    union all by name
    select
        quantities.quantity_id,
        headline.headline_id as set_id,
        'all' as set_name,
        'All' as set_short_name,
        'headline' as set_role
    from numbers as quantities
    cross join headline
    where headline.headline_id not in (select described.set_id from described)
)

select
    set_id,
    quantity_id,
    set_name,
    set_short_name,
    dense_rank() over (order by place, set_id) as set_order,
    set_id = headline_id as is_headline,
    -- Without subpanels, the headline set stands in for them.
    set_role = 'subpanel' or (is_headline and not bool_or(set_role = 'subpanel') over ())
        as is_subpanel
from completed
cross join headline
