-- A stratum fixes all other factors and the round. A written arm has a test of its own, with its
-- baseline, since such arms have nothing in common.
with levels as (
    select
        factors.*,
        arms.round_order,
        arms.levels
    from {{ ref('arm_factors') }} as factors
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
    where arms.has_answers
),

written as (
    select * from levels
    where factor = 'arm' and level != reference_level
)

select
    factor,
    '' as test,
    if(
        factor = 'round',
        base_arm,
        list_filter(map_entries(levels), lambda entry: entry.key != factor)::varchar || round_order
    ) as stratum,
    arm,
    level,
    level_order,
    reference_level
from levels
where factor != 'arm'
union all
select
    written.factor,
    written.level as test,
    written.round_order::varchar as stratum,
    arms.arm,
    arms.base_arm as level,
    written.level_order,
    written.reference_level
from written
inner join {{ ref('int_arms_listed') }} as arms
    on
        written.round_order = arms.round_order
        and arms.base_arm in (written.level, written.reference_level)
