{% set keys = 'factor, test, level, reference_level, outcome' %}

with cells as (
    select *
    from {{ ref('int_cells_measured') }}
    inner join {{ ref('int_arms_compared') }} using (arm)
),

differences as (
    select
        cells.*,
        cells.mean_y - reference.mean_y as difference,
        cells.n_clipped_runs + reference.n_clipped_runs as n_clipped,
        if(
            cells.served_models != reference.served_models,
            reference.served_models || ', then ' || cells.served_models,
            null
        ) as served_change
    from cells
    inner join cells as reference using (factor, test, stratum, model_id, quantity_id, outcome)
    where cells.level != cells.reference_level and reference.level = cells.reference_level
),

remarks as (
    select
        {{ keys }},
        model_id,
        min(level_order) as level_order,
        sum(n_clipped)::bigint as n_clipped_runs,
        string_agg(distinct served_change, '; ' order by served_change) as served_model_change
    from differences
    group by {{ keys }}, rollup (model_id)
),

tested as materialized (
    select
        *,
        {{ t_margin('error', 'n_quantities - 1') }} as margin,
        {{ t_p_value('estimate', 'error', 'n_quantities - 1') }} as p_value
    from ({{ over_quantities('differences', 'difference', keys) }})
),

moved as (
    select * rename (factor as moved_factor, test as moved_test, outcome as moved_outcome)
    from {{ ref('int_movements_tested') }}
)

select
    factor,
    level,
    reference_level,
    adjusted.model_id,
    outcome,
    n_quantities,
    {% for name, end in [('', ''), ('_low', ' - margin'), ('_high', ' + margin')] %}
        if(outcome = 'spread', exp(estimate{{ end }}), estimate{{ end }}) as effect{{ name }},
    {% endfor %}
    p_value,
    p_holm,
    movement,
    movement_p_value,
    movement_p_holm,
    n_clipped_runs,
    served_model_change,
    level_order,
    coalesce(models.model_order, 0) as model_order
from ({{ with_holm('tested', 'factor, model_id') }}) as adjusted
inner join remarks using ({{ keys }})
left join {{ ref('stg_registry__models') }} as models on adjusted.model_id = models.model_id
left join moved
    on
        (factor, test, outcome) = (moved_factor, moved_test, moved_outcome)
        and adjusted.model_id is not distinct from moved.model_id
where adjusted.model_id is not distinct from remarks.model_id
