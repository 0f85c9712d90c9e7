with counts as (
    select * from {{ ref('int_cells_counted') }}
    where is_chosen
),

-- In the main arm, every model that answered is expected on every quantity that was asked.
asked as (
    select distinct quantity_id from counts
    where arm = {{ lead_arm() }}
),

grid as (
    select distinct
        counts.arm,
        counts.model_id,
        counts.n_usual_runs,
        asked.quantity_id
    from counts
    cross join asked
    where counts.arm = {{ lead_arm() }}
)

select
    'incomplete_cell' as issue,
    arm,
    model_id,
    quantity_id,
    format(
        '{} of {} planned runs are usable.',
        coalesce(counts.n_runs, 0),
        coalesce(counts.n_planned_runs, grid.n_usual_runs)
    ) as detail
from counts
full join grid using (arm, model_id, quantity_id)
where counts.n_runs is null or counts.n_runs < counts.n_planned_runs
union all
select
    'served_model_changed' as issue,
    arm,
    model_id,
    quantity_id,
    format('Answered by {}.', string_agg(distinct served_model, ' and ' order by served_model))
        as detail
from {{ ref('int_attempts_parsed') }}
where is_answered
group by arm, model_id, quantity_id
having count(distinct served_model) > 1
