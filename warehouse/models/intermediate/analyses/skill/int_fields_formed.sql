{% set contest = 'arm, outcome' %}

-- A field is those against whom skill is measured. A straggler would move everyone else's, so it
-- takes ten questions, or half as many as the most complete respondent with whom one shares any.
with recursive answered as (
    select
        {{ contest }},
        model_id,
        quantity_id,
        count(*) over (partition by {{ contest }}, model_id) as n_questions
    from {{ scored_cells() }} as scored
),

compared as (
    select
        *,
        max(n_questions) over (partition by {{ contest }}, quantity_id) as n_most
    from answered
),

members as (
    select *
    from compared
    qualify n_questions >= least(10, max(n_most) over (partition by {{ contest }}, model_id) / 2)
),

-- Members are of one field if a chain of shared questions joins them. It is known by its first id.
links as (
    select distinct
        {{ contest }},
        model_id,
        min(model_id) over (partition by {{ contest }}, quantity_id) as first_id
    from members
),

reached as (
    select
        {{ contest }},
        model_id,
        first_id as field_id
    from links
    union
    select
        {{ contest }},
        if(links.model_id = reached.model_id, links.first_id, links.model_id) as model_id,
        reached.field_id
    from reached
    inner join links using ({{ contest }})
    where reached.model_id in (links.model_id, links.first_id) and reached.field_id < links.model_id
),

fields as (
    select
        {{ contest }},
        model_id,
        min(reached.field_id) as field_id
    from reached
    group by all
)

select
    *,
    count(*) over (partition by {{ contest }}, field_id) as n_members
from fields
