{% set keys = 'factor, level, arm, model_id, quantity_id, outcome, basis, option' %}

with runs as (
    select
        measured.*,
        slots.persona_id
    from {{ ref('int_runs_measured') }} as measured
    inner join {{ ref('int_slots_filled') }} as slots using (arm, model_id, quantity_id, run_index)
    where slots.persona_id is not null
),

arms as (
    select
        *,
        unnest([arm, reference_arm]) as either_arm
    from {{ ref('int_arms_compared') }}
),

sides as (
    select
        arms.factor,
        arms.level,
        arms.arm,
        runs.model_id,
        runs.quantity_id,
        runs.outcome,
        runs.basis,
        runs.persona_id,
        runs.y,
        coalesce(runs.option, '') as option,
        arms.either_arm = arms.reference_arm as is_reference
    from arms
    inner join runs on arms.either_arm = runs.arm
)

select * exclude (basis)
from ({{ side_by_side('sides', keys) }}) as paired
qualify basis = max(basis) over (partition by factor, arm, model_id, quantity_id, outcome)
