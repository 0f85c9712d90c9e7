{% set keys = 'arm, model_id, benchmark_id, quantity_id' %}

with numbers as (
    select
        {{ keys }},
        unnest([false, true]) as is_reference,
        unnest([y, reference_y]) as answer
    from {{ ref('int_samples_paired') }}
    where kind = 'number'
),

-- Each stretch between two answers, with the share of either sample that lies below it.
stretches as (
    select
        {{ keys }},
        coalesce(lead(answer) over rising - answer, 0) as weight,
        sum(count_if(not is_reference)) over rising / sum(count_if(not is_reference)) over whole
            as own_share,
        sum(count_if(is_reference)) over rising / sum(count_if(is_reference)) over whole
            as people_share,
        sqrt(people_share * (1 - people_share)) as scatter
    from numbers
    where answer is not null
    group by {{ keys }}, answer
    window whole as (partition by {{ keys }}), rising as (whole order by answer)
),

-- An event's one row stands for both of its options.
options as (
    select
        {{ keys }},
        if(kind = 'event', 1, 0.5) as weight,
        avg(y) as own_share,
        avg(reference_y) as people_share,
        stddev_pop(reference_y) as scatter,
        case
            when n_picked < 2 then null
            when kind = 'event' then avg((y = reference_y)::integer)
            else avg(y * reference_y)
        end as equal_share
    from {{ ref('int_samples_paired') }}
    where kind = 'event' or option != ''
    group by {{ keys }}, kind, n_picked, option
)

select
    {{ keys }},
    sum(weight * abs(own_share - people_share)) as distance,
    sum(weight * scatter) as scatter,
    sum(equal_share) as equal_pick_share
from (
    select * from stretches
    union all by name
    select * from options
) as parts
group by {{ keys }}
