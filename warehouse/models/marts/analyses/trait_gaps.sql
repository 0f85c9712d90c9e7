select
    arm,
    model_id,
    benchmark_id,
    quantity_id,
    nullif(option, '') as option,
    trait,
    trait_value,
    reference_value,
    n_personas,
    n_people,
    difference,
    benchmark_difference,
    estimate as gap,
    estimate - margin as gap_low,
    estimate + margin as gap_high,
    p_value,
    p_holm,
    {{ is_clear('p_holm') }} as is_clear,
    no_interval_reason,
    quantities.kind,
    {{ unit_of_answers() }},
    value_order,
    quantities.quantity_order,
    models.model_order
from {{ ref('int_traits_tested') }}
left join {{ ref('int_tests_adjusted') }} using (test_id)
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
inner join {{ ref('stg_registry__models') }} as models using (model_id)
