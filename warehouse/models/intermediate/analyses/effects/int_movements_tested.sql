-- Movement is the share of the runs' variance that lies between levels, less what chance gives. It
-- catches shifts whose signs cancel across quantities.
with strata as (
    select
        factor,
        test,
        outcome,
        model_id,
        quantity_id,
        count(*) as n_levels,
        sum(n_runs) as n_all,
        greatest(sum(n_runs * mean_y ** 2) - sum(n_runs * mean_y) ** 2 / n_all, 0) as between_ss,
        between_ss + sum(sum_of_squares) as total_ss,
        if(total_ss < 1e-12, 0, between_ss / total_ss - (n_levels - 1) / (n_all - 1)) as movement
    from {{ ref('int_cells_measured') }}
    inner join {{ ref('int_arms_compared') }} using (arm)
    group by factor, test, stratum, outcome, model_id, quantity_id
    having n_levels > 1 and n_all > n_levels
),

tested as materialized (
    select
        *,
        student_tail(n_quantities - 1, estimate / error) as p_value
    from ({{ over_quantities('strata', 'movement', 'factor, test, outcome') }})
)

select
    factor,
    test,
    outcome,
    model_id,
    estimate as movement,
    p_value as movement_p_value,
    p_holm as movement_p_holm
from ({{ with_holm('tested', 'factor, test, model_id is null') }})
