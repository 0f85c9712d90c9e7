{% set keys = 'factor, arm, model_id, quantity_id, outcome, option' %}

-- Where the runs are personas, each is set against itself.
with of_personas as (
    {{ two_samples(ref('int_personas_paired'), keys) }}
)

select
    arms.*,
    model_id,
    quantity_id,
    outcome,
    option,
    coalesce(of_personas.mean_y, cells.mean_y) as mean_y,
    coalesce(of_personas.mean_reference, reference.mean_y) as reference_y,
    coalesce(of_personas.estimate, cells.mean_y - reference.mean_y) as difference,
    of_personas.is_paired is not null as has_personas,
    coalesce(not of_personas.is_paired, false) as has_other_personas,
    cells.run_variance,
    reference.run_variance as reference_variance,
    cells.run_variance / cells.n_runs as noise,
    reference.run_variance / reference.n_runs as reference_noise,
    -- Each side's own noise is taken off, so levels may differ in noise and in their runs.
    difference ** 2 - coalesce(of_personas.variance, noise + reference_noise) as squared_shift,
    cells.n_runs + reference.n_runs as n_runs_in_all,
    difference ** 2 * cells.n_runs * reference.n_runs / n_runs_in_all as between_squares,
    between_squares + cells.sum_of_squares + reference.sum_of_squares as total_squares,
    -- The share of the runs' variance that lies between the two cells, less what chance gives.
    case
        when n_runs_in_all = 2 then null
        when total_squares < 1e-12 then 0
        else between_squares / total_squares - 1 / (n_runs_in_all - 1)
    end as movement,
    cells.happened,
    {{ noise_of_difference('cells', 'reference') }},
    if(
        cells.served_models != reference.served_models,
        reference.served_models || ', then ' || cells.served_models,
        null
    ) as served_change
from {{ ref('int_arms_compared') }} as arms
inner join {{ ref('int_cells_measured') }} as cells using (arm)
inner join
    {{ ref('int_cells_measured') }} as reference
    using (model_id, quantity_id, outcome, basis, option)
left join of_personas using ({{ keys }})
where reference.arm = arms.reference_arm
qualify basis = max(basis) over (partition by arms.factor, arms.arm, model_id, quantity_id, outcome)
