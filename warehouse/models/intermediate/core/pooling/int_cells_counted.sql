with counted as (
    select
        spec_id,
        is_chosen,
        has_paper_conventions,
        arm,
        model_id,
        quantity_id,
        count(*) as n_slots,
        count(*) filter (where is_usable) as n_runs
    from {{ ref('int_runs_read') }}
    group by all
),

-- An arm's plan is the number of slots that most of its cells have.
plans as (
    select
        arm,
        n_slots as n_usual_runs
    from counted
    group by arm, n_slots
    qualify row_number() over (partition by arm order by count(*) desc, n_slots desc) = 1
)

select
    counted.*,
    plans.n_usual_runs,
    greatest(counted.n_slots, plans.n_usual_runs) as n_planned_runs
from counted
inner join plans using (arm)
