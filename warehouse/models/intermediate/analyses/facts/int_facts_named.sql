with lists as (
    select * from {{ ref('int_facts_counted') }}
    union all by name
    select * from {{ ref('int_facts_ranked') }}
    union all by name
    select * from {{ ref('int_facts_tested') }}
    union all by name
    select * from {{ ref('int_facts_taxed') }}
),

facts as (
    select
        * exclude (facts),
        unnest(facts, recursive := true) as fact  -- one column for each field
    from lists
)

select
    facts.*,
    specs.is_chosen,
    specs.is_in_grid,
    if(kinds.has_unit and not settings.is_paper, '.4g', kinds.number_format) as number_format,
    concat_ws(':', facts.fact_kind, facts.subject_id) as fact_id,
    concat_ws(' ', kinds.label, facts.subject_name) as fact_name,
    dense_rank() over (order by kinds.rowid, facts.subject_id) as fact_order
from facts
inner join {{ ref('int_specifications_chosen') }} as specs using (spec_id)
inner join {{ ref('fact_kinds') }} as kinds using (fact_kind)
cross join {{ ref('settings') }} as settings
where
    (facts.value is not null or facts.text_value is not null)
    and (specs.is_reading or facts.verdict is not null)
