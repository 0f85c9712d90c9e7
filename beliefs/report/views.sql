-- Numbers and chances have marts of their own. These views give them the same columns, so that a
-- page is written once for every kind of question.
set variable lead_arm = (select lead_arm from study);

-- A run of an event or of options is one row, with all of its chances.
create temp view any_runs as
select * exclude (asked_at) from runs
union all by name
select
    * exclude (asked_at),
    probability as point,
    list(probability) over (
        partition by arm, model_id, quantity_id, run_index order by option_order
        rows between unbounded preceding and unbounded following
    ) as chances
from event_runs
qualify coalesce(option_order, 1) = 1;

-- A survey has thousands of runs in a cell, and the report shows the first few.
create temp view shown_runs as
from any_runs where persona_id is null
union all
from any_runs where persona_id is not null
qualify row_number() over (partition by arm, model_id, quantity_id order by run_index) <= 50;

create temp view any_cells as
select
    arm, model_id, quantity_id, n_runs, center, is_interpolated,
    pooled_p05 as low, pooled_p95 as high, pooled_p25 as inner_low, pooled_p75 as inner_high
from cells
union all by name
select
    arm, model_id, quantity_id, n_runs, option, option_order,
    probability as center, lowest_probability as low, highest_probability as high
from event_cells;

-- Each question's pool, in the main arm of the last round that asked it.
create temp view any_pools as
select distinct
    arm, quantity_id, panel_beliefs.n_models, model_ids, lowest_center, highest_center,
    pooled_p50 as estimate, pooled_p05 as estimate_low, pooled_p95 as estimate_high, spread_to_width
from panel_beliefs
left join (from set_disagreements where n_models > 1) using (quantity_id)
union all by name
select
    arm, quantity_id, n_models, model_ids, option, option_order, probability as estimate,
    lowest_probability as lowest_center, highest_probability as highest_center
from event_beliefs
where is_last_round;

-- `margin` is on the working scale, and `change` compares across questions.
create temp view any_contrasts as
select
    arm, baseline_arm, model_id, quantity_id, p_bh, is_clear, shift_high - shift as margin,
    baseline_center, center, center_ratio, 'widths' as unit,
    position_shift as change, position_shift_low as change_low, position_shift_high as change_high,
    baseline_p05 as baseline_low, baseline_p95 as baseline_high,
    pooled_p05 as low, pooled_p95 as high
from arm_contrasts
union all by name
select
    arm, baseline_arm, model_id, quantity_id, p_bh, is_clear, shift_high - shift as margin,
    baseline_probability as baseline_center, probability as center, 'change of share' as unit,
    shift as change, shift_low as change_low, shift_high as change_high, option, option_order
from event_contrasts;

-- The arm that a question's page shows: that of its pool, or else one in which it has answers.
create temp view shown_arms as
select distinct on (quantity_id) quantity_id, arm
from (
    select quantity_id, arm, 1 as choice from any_pools
    union all
    select quantity_id, arm, if(arm = getvariable('lead_arm'), 2, 3) from any_cells
)
order by quantity_id, choice, arm;
