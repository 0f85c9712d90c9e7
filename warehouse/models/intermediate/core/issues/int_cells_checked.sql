with counts as (
    select
        counted.*,
        settings.runs as n_study_runs
    from {{ ref('int_cells_counted') }} as counted
    cross join {{ ref('settings') }} as settings
),

-- In the leading arm, each model that can be called is expected on all that any such model was
-- asked. People answer what they choose to.
called as (
    select * from counts
    where arm = {{ lead_arm() }} and not is_only_imported
),

asked as (
    select distinct
        quantity_id,
        is_event
    from called
),

plans as (
    select distinct
        arm,
        model_id,
        is_event,
        n_usual_runs
    from called
),

grid as (
    select
        plans.arm,
        plans.model_id,
        asked.quantity_id,
        arg_max(plans.n_usual_runs, plans.is_event = asked.is_event) as n_usual_runs
    from plans
    cross join asked
    group by all
),

imported as (
    select
        arm,
        model_id,
        quantity_id,
        count(*) as n_imported
    from {{ ref('int_attempts_parsed') }}
    where origin != 'elicit' and is_readable and persona_id is null
    group by arm, model_id, quantity_id
),

off_the_scale as (
    select
        arm,
        model_id,
        quantity_id,
        format(
            ' Answers outside what its {} scale allows ({}): {}. Check their unit, or the bounds.',
            scale, {{ range_in_words('coalesce(lower_support, 0)', 'upper_support') }}, count(*)
        ) as cause
    from {{ ref('int_attempts_parsed') }}
    inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
    where failure_class = 'outside_support'
    group by arm, model_id, quantity_id, scale, lower_support, upper_support
)

select
    'incomplete_cell' as issue,
    arm,
    model_id,
    quantity_id,
    format(
        '{} of {} planned runs are usable.{}',
        coalesce(counts.n_runs, 0),
        coalesce(counts.n_planned_runs, grid.n_usual_runs),
        coalesce(off_the_scale.cause, '')
    ) as detail
from counts
full join grid using (arm, model_id, quantity_id)
left join off_the_scale using (arm, model_id, quantity_id)
where counts.n_runs is null or counts.n_runs < counts.n_planned_runs
union all
select
    'too_few_runs' as issue,
    arm,
    model_id,
    quantity_id,
    format('Usable runs: {}, too few to show how the answers vary.', n_runs) as detail
from counts
where
    n_runs between 1 and least(
        coalesce(n_stated_runs, n_study_runs), 5, if(is_only_imported, n_usual_runs, null)
    ) - 1
union all
select
    'extra_runs' as issue,
    arm,
    model_id,
    quantity_id,
    format(
        '{} answers were imported, which is more than planned. Look for a repeated row, or raise '
        || '`runs` in models.csv or study.toml.',
        n_imported
    ) as detail
from imported
inner join counts using (arm, model_id, quantity_id)
where
    n_imported > coalesce(n_stated_runs, if(is_only_imported and n_usual_runs = 1, 1, n_study_runs))
