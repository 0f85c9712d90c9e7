{% set within = 'spec_id,' %}

with slots as (
    select * from {{ ref('int_paper_runs_read') }}
    where spec_id in ('published', 'corrected')
),

lists as (
    {{ facts_of_slots('slots', paper_arm(), within) }}
    union all by name
    {{ facts_of_sets(ref('int_paper_sets_ranked'), within) }}
    union all by name
    {{ facts_of_quantities(ref('int_paper_quantities_compared'), within) }}
    union all by name
    {{ facts_of_cells(ref('int_paper_cells_ranked'), within) }}
    union all by name
    select
        spec_id,
        [{{ fact('n_misrecorded_runs', 'count_if(is_misrecorded)') }}] as facts
    from slots
    where arm = {{ paper_arm() }}
    group by spec_id
    union all by name
    select * from {{ ref('int_paper_facts_listed') }}
),

kinds as (
    select
        *,
        rowid as kind_order
    from {{ ref('fact_kinds') }}
    union all by name
    select
        *,
        rowid + (select count(*) from {{ ref('fact_kinds') }}) as kind_order
    from {{ ref('paper_fact_kinds') }}
)

select
    facts.*,
    specs.is_chosen,
    specs.is_reading,
    specs.is_in_grid,
    specs.has_two_readings,
    dense_rank() over (order by kind_order, fact_id) as fact_order
from ({{ facts_named('lists', 'kinds') }}) as facts
inner join {{ ref('int_specifications_chosen') }} as specs using (spec_id)
where specs.is_reading or facts.verdict is not null
