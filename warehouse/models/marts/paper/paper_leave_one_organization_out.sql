with cells as (
    select
        cells.model_id,
        cells.quantity_id,
        cells.magnitude_key,
        cells.magnitude_rank,
        models.model_name,
        models.organization
    from {{ ref('int_paper_cells_ranked') }} as cells
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    where cells.is_chosen
),

omissions as (
    select distinct organization as omitted_organization
    from cells
    where organization is not null
),

reranked as (
    select
        cells.*,
        omissions.omitted_organization,
        {{ average_rank('-magnitude_key', 'omitted_organization, quantity_id') }} as new_rank
    from cells
    inner join omissions on cells.organization is distinct from omissions.omitted_organization
),

averaged as (
    select
        sets.set_id,
        sets.set_short_name,
        sets.set_order,
        reranked.omitted_organization,
        reranked.model_id,
        reranked.model_name,
        avg(reranked.magnitude_rank) as full_rank,
        avg(reranked.new_rank) as new_rank
    from reranked
    inner join {{ ref('int_sets_listed') }} as sets using (quantity_id)
    where sets.is_subpanel
    group by all
)

select
    set_id,
    set_short_name,
    set_order,
    omitted_organization,
    -- Pearson's, on mean ranks, although the paper's header says Spearman.
    {{ correlation('full_rank', 'new_rank') }} as rank_correlation,
    first(model_name order by {{ denoised('full_rank') }}, model_id) as top_model_name,
    first(model_name order by {{ denoised('new_rank') }}, model_id) as new_top_model_name,
    max(abs(new_rank - full_rank)) as max_rank_shift
from averaged
group by set_id, set_short_name, set_order, omitted_organization
