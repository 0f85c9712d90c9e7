-- The arms of the latest round: those of the factors if there are any, and else all that have a
-- baseline.
with arms as (
    select
        arm,
        round,
        is_lead
    from {{ ref('int_arms_listed') }}
    where is_in_lead_round and has_answers and (is_lead or baseline_arm is not null)
    qualify is_lead or is_generated or not bool_or(is_generated) over ()
),

cells as (
    select *
    from {{ ref('int_cells_measured') }}
    inner join arms using (arm)
    where
        n_runs > 1 and not is_accuracy and len(basis) = 0 and option = ''
        and model_id not in {{ benchmarks() }}
),

asked as (
    select distinct
        arm,
        quantity_id,
        outcome
    from cells
),

expected as (
    select distinct
        asked.arm,
        outcome,
        main.model_id
    from asked
    inner join cells as main using (quantity_id, outcome)
    where main.is_lead
),

-- An arm is left out if it was never asked of a model that the main arm has on its quantities, or
-- if it has under half as many quantities as the fullest arm.
lacking as (
    select
        arm,
        outcome
    from expected
    anti join cells using (arm, outcome, model_id)
    union
    select
        arm,
        outcome
    from asked
    group by arm, outcome
    qualify 2 * count(*) < max(count(*)) over (partition by outcome)
),

marked as (
    select
        cells.*,
        lacking.arm is not null as is_left_out,
        count(distinct cells.arm) over (partition by quantity_id, outcome, is_left_out) as n_arms
    from cells
    left join lacking using (arm, outcome)
)

-- A model counts on a quantity if it has two runs or more in each arm that is kept.
select *
from marked
qualify
    is_left_out or count(*) over (partition by quantity_id, outcome, is_left_out, model_id) = n_arms
