with counts as (
    select
        specs.spec_id,
        specs.is_chosen,
        specs.is_reading,
        counted.* exclude (spec_id, is_chosen)
    from {{ ref('int_specifications_chosen') }} as specs
    inner join {{ ref('int_cells_counted') }} as counted on specs.runs_spec_id = counted.spec_id
)

select
    counts.spec_id,
    counts.is_chosen,
    counts.has_paper_conventions,
    counts.arm,
    sets.set_id,
    sets.set_name,
    sets.set_order,
    sets.is_headline,
    sets.is_subpanel,
    counts.model_id,
    count(cells.center) as n_cells,
    avg(cells.magnitude_rank) as mean_magnitude_rank,
    avg(cells.width_rank) as mean_width_rank,
    avg(cells.exact_width_rank) as mean_exact_width_rank,
    {{ exact_mean('abs(cells.center)', 'quantity_id') }} as mean_magnitude,
    {{ exact_mean('cells.reported_width_90', 'quantity_id') }} as mean_width_90,
    median(cells.within_sd) as median_within_sd,
    median(cells.between_sd) as median_between_sd,
    median(cells.between_share) as median_between_share,
    max(cells.between_share) as max_between_share,
    sum(counts.n_runs) / sum(counts.n_planned_runs) as success_rate,
    {{ total_cost('costs.cost_usd') }} / sum(counts.n_runs) as cost_per_run_usd
from counts
inner join {{ ref('int_sets_listed') }} as sets using (quantity_id)
left join {{ ref('int_cells_ranked') }} as cells
    using (spec_id, is_chosen, arm, model_id, quantity_id)
left join {{ ref('int_requests_costed') }} as costs
    using (spec_id, is_chosen, has_paper_conventions, arm, model_id, quantity_id)
where counts.is_reading or sets.is_headline or sets.is_subpanel
group by all
having count(cells.center) > 0
