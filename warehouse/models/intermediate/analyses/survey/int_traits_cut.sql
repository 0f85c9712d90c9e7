{% set most_values = 20 %}

with stated as (
    select
        persona_id,
        entry.key as trait,
        entry.value as text,
        numbers[entry.key] as number
    from {{ ref('personas') }}
    cross join unnest(map_entries(labels)) as entries (entry)
    semi join {{ ref('int_personas_answered') }} using (persona_id)
    where lower(entry.value) not in ('na', 'n/a')
),

-- A number is cut into thirds, with equal values kept together, unless it has only three values.
cut as (
    select
        *,
        bool_or(number is not null) over of_trait as is_numeric,
        {{ average_rank('number', 'trait, number is null') }} - 0.5 as n_below,
        case
            when count(distinct number) over of_trait <= 3 then number
            when number is not null then floor(3 * n_below / count(number) over of_trait)
        end as part,
        if(is_numeric, part::varchar, lower(text)) as value_key
    from stated
    window of_trait as (partition by trait)
),

named as (
    select
        trait,
        value_key,
        if(
            min(number) < max(number),
            arg_min(text, (number, text)) || ' to ' || arg_max(text, (number, text)),
            min(text)
        ) as trait_value,
        row_number() over (
            partition by trait order by min(number) asc, count(*) desc, value_key asc
        ) as value_order,
        count(*) over (partition by trait) as n_values
    from cut
    where value_key is not null
    group by trait, value_key
)

-- A trait with many values, such as a name or a life story, makes no groups.
select
    cut.persona_id,
    trait,
    named.trait_value,
    named.value_order
from cut
inner join named using (trait, value_key)
where named.n_values between 2 and {{ most_values }}
