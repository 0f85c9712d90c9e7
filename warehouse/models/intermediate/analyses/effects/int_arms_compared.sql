-- A stratum fixes all other factors and the round, so its arms differ in one factor alone. A
-- written arm is compared with its baseline.
with levels as (
    select
        factors.*,
        arms.round_order,
        if(
            factor = 'round',
            factors.base_arm,
            list_filter(map_entries(arms.levels), lambda entry: entry.key != factor)::varchar
            || arms.round_order
        ) as stratum
    from {{ ref('arm_factors') }} as factors
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
    where arms.has_answers
)

{% set level = 'levels.factor, levels.level, levels.level_order, levels.reference_level' %}

select
    {{ level }},
    levels.arm,
    reference.arm as reference_arm
from levels
inner join levels as reference using (factor, stratum)
where
    factor != 'arm' and levels.level != levels.reference_level
    and reference.level = levels.reference_level
union all
select
    {{ level }},
    levels.arm,
    reference.arm as reference_arm
from levels
inner join {{ ref('int_arms_listed') }} as reference using (round_order)
where
    levels.factor = 'arm' and levels.level != levels.reference_level
    and reference.base_arm = levels.reference_level and reference.has_answers
