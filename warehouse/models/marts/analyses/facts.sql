with lists as (
    {{ facts_of_slots(all_slots(), lead_arm()) }}
    union all by name
    {{ facts_of_sets(ref('int_sets_ranked')) }}
    union all by name
    {{ facts_of_quantities(ref('int_quantities_compared')) }}
    union all by name
    {{ facts_of_cells(ref('int_cells_ranked')) }}
    union all by name
    select [{{ fact('n_runs_in_all_arms', 'count_if(is_usable)') }}] as facts
    from {{ all_slots() }} as slots
    union all by name
    select [{{ fact('n_failed_attempts', 'coalesce(sum(n_attempts), 0)') }}] as facts
    from {{ ref('failures') }}
    union all by name
    select [{{ fact('known_cost_usd', 'fsum(known_cost_usd)') }}] as facts
    from {{ ref('int_requests_costed') }}
    union all by name
    select
        model_id as subject_id,
        model_name as subject_name,
        [{{ fact('model_cost_usd', 'fsum(known_cost_usd)') }}] as facts
    from {{ ref('int_requests_costed') }}
    inner join {{ ref('stg_registry__models') }} using (model_id)
    group by model_id, model_name
),

kinds as (
    select
        *,
        rowid as kind_order
    from {{ ref('fact_kinds') }}
),

-- Details grow with models times levels or rounds, past what LaTeX can hold. Where a kind has too
-- many, only those that a claim or a finding cites become facts.
estimates as (
    select *
    from (
        select * from {{ ref('int_effects_named') }}
        union all by name
        select * from {{ ref('int_scores_named') }}
        union all by name
        select * from {{ ref('int_gaps_named') }}
    ) as estimated
    qualify
        not is_detail
        or count_if(is_detail) over (partition by fact_kind) <= 500
        or subject_id in ({{ cited_subjects() }})
),

parts as (
    select
        *,
        unnest(['', '_low', '_high', '_adjusted_p', '_unadjusted_p']) as suffix,
        unnest(range(5)) as part_order,
        unnest([estimate, low, high, p_holm, p_value]) as value,
        unnest([
            null, 'the low end of its 95% interval', 'the high end of its 95% interval',
            'its p-value, adjusted for all tests', 'its p-value, not adjusted'
        ]) as part_name
    from estimates
),

named as (
    {{ facts_named('lists', 'kinds') }}
    {% if has_paper_tier() %}
        union all by name
        select
            *,
            true as is_listed
        from {{ ref('paper_facts') }}
        where fact_kind not in (select kinds.fact_kind from kinds)
    {% endif %}
    union all by name
    select
        fact_kind || suffix || ':' || subject_id as fact_id,
        fact_kind,
        concat_ws(': ', kinds.label || ' ' || subject_name, part_name) as fact_name,
        value,
        case
            when ends_with(suffix, '_p') then if(value < 0.001, '.2g', '.3f')
            when unit in ('share', 'change of share') then 'z.1%'
            when unit = 'own unit' then '.4g'
            else 'z.3f'
        end as number_format,
        kinds.is_listed and not is_detail as is_listed,
        kinds.kind_order,
        subject_id,
        part_order
    from parts
    inner join kinds using (fact_kind)
    where value is not null
    -- Ids with colons in them can spell one name in two ways. Then it means neither.
    qualify count(*) over (partition by fact_id) = 1
)

select
    fact_id,
    fact_kind,
    fact_name,
    row_number() over (order by kind_order, subject_id, part_order, fact_id) as fact_order,
    text_value,
    if(text_value is null, value, null) as value,
    number_format,
    is_listed
from named
order by fact_order
