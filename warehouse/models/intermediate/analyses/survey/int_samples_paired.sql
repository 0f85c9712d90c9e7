{% set keys = 'arm, model_id, benchmark_arm, benchmark_id, quantity_id, kind, n_picked, option' %}

with departures as (
    select
        arm,
        list([factor, level]) filter (
            where level != if(factor = 'arm', {{ main_arm() }}, reference_level)
        ) as departures
    from {{ ref('arm_factors') }}
    group by arm
),

cells as (
    select distinct
        arm,
        model_id,
        quantity_id,
        is_benchmark,
        is_picked,
        coalesce(departures.departures, []) as departures
    from {{ ref('int_personas_answered') }}
    left join departures using (arm)
),

-- People have no temperature. So a model meets them in its own arm, or else in the nearest that is
-- at the reference wherever it differs.
matches as (
    select
        models.arm,
        models.model_id,
        people.arm as benchmark_arm,
        people.model_id as benchmark_id,
        quantity_id,
        models.is_picked::integer + people.is_picked::integer as n_picked
    from cells as models
    inner join cells as people using (quantity_id)
    where
        people.is_benchmark and not models.is_benchmark
        and list_has_all(models.departures, people.departures)
    qualify
        row_number() over (
            partition by models.arm, models.model_id, quantity_id, people.model_id
            order by len(people.departures) desc, people.arm asc
        ) = 1
),

cells_of_matches as (
    select
        *,
        unnest([false, true]) as is_reference
    from matches
),

sides as (
    select
        cells_of_matches.*,
        answers.kind,
        answers.option,
        answers.persona_id,
        answers.y
    from cells_of_matches
    inner join {{ ref('int_personas_answered') }} as answers
        on
            cells_of_matches.quantity_id = answers.quantity_id
            and answers.arm = if(is_reference, benchmark_arm, cells_of_matches.arm)
            and answers.model_id = if(is_reference, benchmark_id, cells_of_matches.model_id)
)

{{ side_by_side('sides', keys) }}
