with sets as (
    select *
    from {{ ref('int_sets_ranked') }}
    inner join {{ ref('stg_registry__models') }} using (model_id)
    where arm = {{ lead_arm() }}
),

compared as (
    select *
    from {{ ref('int_quantities_compared') }}
    inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
    where arm = {{ lead_arm() }}
)

select
    spec_id,
    set_id as subject_id,
    if(set_id = 'all', null, 'among the ' || set_name || ' quantities') as subject_name,
    [
        {{ holder_fact('highest_model', 'mean_magnitude_rank', 'asc') }},
        {{ holder_fact('lowest_model', 'mean_magnitude_rank', 'desc') }},
        {{ holder_fact('tightest_model', 'mean_width_rank', 'asc') }},
        {{ holder_fact('widest_model', 'mean_width_rank', 'desc') }}
    ] as facts
from sets
where is_headline or is_subpanel
group by spec_id, set_id, set_name
union all by name
select
    spec_id,
    [
        {{ fact('largest_between_share', 'max(max_between_share)') }},
        {{ fact(
            'largest_median_between_share', 'max(median_between_share)',
            verdict="if(max(median_between_share) < 0.05, 'under 5%', '5% or more')"
        ) }}
    ] as facts
from sets
where is_headline
group by spec_id
union all by name
select
    spec_id,
    quantity_id as subject_id,
    quantity_name as subject_name,
    [
        {{ fact('lowest_center', 'lowest_center') }},
        {{ fact('highest_center', 'highest_center') }},
        {{ fact('lowest_center_model', text='lowest_model_name') }},
        {{ fact('highest_center_model', text='highest_model_name') }},
        {{ fact('n_negative_centers', 'n_negative_centers') }},
        {{ fact('n_in_range', 'if(review_lower is null, null, n_models_in_range)') }},
        {{ fact('spread_to_width', 'spread_to_width') }}
    ] as facts
from compared
semi join {{ ref('int_specifications_chosen') }} as specs
    on compared.spec_id = specs.spec_id and specs.is_reading
union all by name
select
    spec_id,
    [{{ fact(
        'in_range_share', 'sum(n_models_in_range) / sum(n_models)',
        verdict="if(sum(n_models_in_range) / sum(n_models) > 0.5, 'most', 'at most half')"
    ) }}] as facts
from compared
where review_lower is not null
group by spec_id
union all by name
select
    spec_id,
    format(
        'among the {} {}quantities', count(*),
        case
            when not bool_and(quantity_id in {{ quantities_of_sets('is_headline') }})
                then 'headline and subpanel '
            when bool_and(quantity_id in {{ quantities_of_sets("set_id = 'all'") }}) then ''
            else 'headline '
        end
    ) as subject_name,
    [
        {{ holder_fact('most_disputed', 'spread_to_width', 'desc', 'quantity_name') }},
        {{ holder_fact('least_disputed', 'spread_to_width', 'asc', 'quantity_name') }}
    ] as facts
from compared
where n_models > 1 and spread_to_width is not null and quantity_id in {{ grid_quantities() }}
group by spec_id
having count(*) > 1
union all by name
select
    spec_id,
    [{{ fact('tail_variance_share', 'median(tail_variance_share)') }}] as facts
from {{ ref('int_tails_compared') }}
group by spec_id
union all by name
-- There are too many cells to name them all, so only those that a claim or a finding cites.
select
    spec_id,
    model_id || ':' || quantity_id as subject_id,
    model_id || ' on ' || quantity_id as subject_name,
    [{{ fact('center', 'center') }}, {{ fact('n_negative_runs', 'n_negative_runs') }}] as facts
from {{ ref('int_cells_pooled') }}
where
    arm = {{ lead_arm() }}
    and subject_id in (
        select regexp_extract(fact_id, ':(.*)', 1) from {{ ref('claims') }}
        union all
        select unnest(regexp_extract_all(sentence, '[{][^:}]*:([^}]*)', 1))
        from {{ ref('findings') }}
    )
