with counted as (
    select
        arm,
        model_id,
        quantity_id,
        is_event,
        count(*) as n_slots,
        count(*) filter (where is_usable) as n_runs,
        count(persona_id) > 0 as has_personas
    from {{ all_slots() }} as slots
    group by all
),

-- Models that can be called share their arm's plan. One whose answers are only imported, such as a
-- person, has a plan of its own.
grouped as (
    select
        counted.*,
        models.runs as n_stated_runs,
        models.litellm_model is null as is_only_imported,
        if(is_only_imported or n_stated_runs is not null, model_id, '') as plan_id
    from counted
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
),

-- A plan is the number of slots that most of its cells have, unless models.csv states it. A tie
-- goes to the larger number, unless that is more than the study asks for.
plans as (
    select
        arm,
        is_event,
        plan_id,
        n_slots as n_usual_slots
    from grouped
    group by arm, is_event, plan_id, n_slots
    qualify
        row_number() over (
            partition by arm, is_event, plan_id
            order by count(*) desc, n_slots > (select runs from {{ ref('settings') }}), n_slots desc
        ) = 1
)

select
    grouped.* exclude (plan_id),
    case
        when not has_personas then coalesce(grouped.n_stated_runs, plans.n_usual_slots)
        when is_only_imported then grouped.n_slots -- people skip questions
        else plans.n_usual_slots
    end as n_usual_runs,
    greatest(grouped.n_slots, n_usual_runs) as n_planned_runs
from grouped
inner join plans using (arm, is_event, plan_id)
