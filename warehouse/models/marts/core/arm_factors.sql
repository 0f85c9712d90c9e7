with arms as (
    select * from {{ ref('int_arms_listed') }}
),

levels as (
    select
        factor,
        level,
        row_number() over (partition by factor order by rowid) as level_order,
        first(level) over (partition by factor order by rowid) as reference_level
    from {{ ref('factors') }}
    where not is_excluded
)

select
    arms.arm,
    arms.base_arm,
    levels.*
from arms
inner join levels on arms.levels[levels.factor] = levels.level
union all
select
    arm,
    base_arm,
    'round' as factor,
    round as level,
    round_order as level_order,
    first(round) over (order by round_order) as reference_level
from arms
where round is not null
union all
select
    arm,
    base_arm,
    'arm' as factor,
    base_arm as level,
    dense_rank() over (order by base_arm != {{ main_arm() }}, base_arm) as level_order,
    coalesce(baseline_arm, base_arm) as reference_level
from arms
where not is_generated
