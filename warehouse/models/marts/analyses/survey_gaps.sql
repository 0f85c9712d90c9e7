{% set keys = 'arm, model_id, benchmark_id, quantity_id' %}

with gaps as (
    select *
    from {{ ref('int_gaps_tested') }}
    left join {{ ref('int_tests_adjusted') }} using (test_id)
),

levels as (
    select * from gaps
    where aspect = 'level'
),

varieties as (
    select * from gaps
    where aspect = 'variety'
),

described as (
    select
        {{ keys }},
        benchmark_arm,
        stddev_samp(y) filter (where option = '') as sd,
        stddev_samp(reference_y) filter (where option = '') as benchmark_sd,
        {{ correlation("if(option = '', y, null)", 'reference_y') }} as correlation
    from {{ ref('int_samples_paired') }}
    group by all
)

select
    {{ keys }},
    described.benchmark_arm,
    quantities.kind,
    nullif(levels.option, '') as option,
    levels.n_personas,
    levels.n_references as n_people,
    levels.is_paired,
    levels.mean_y as mean,
    levels.mean_reference as benchmark_mean,
    levels.estimate as gap,
    levels.estimate - levels.margin as gap_low,
    levels.estimate + levels.margin as gap_high,
    levels.p_value,
    levels.p_holm,
    {{ is_clear('levels.p_holm') }} as is_clear,
    described.sd,
    described.benchmark_sd,
    varieties.mean_y as variety,
    varieties.mean_reference as benchmark_variety,
    varieties.estimate as variety_gap,
    varieties.estimate - varieties.margin as variety_gap_low,
    varieties.estimate + varieties.margin as variety_gap_high,
    varieties.p_value as variety_p_value,
    varieties.p_holm as variety_p_holm,
    {{ is_clear('varieties.p_holm') }} as is_variety_clear,
    distances.distance,
    -- Two samples' shares differ by a normal amount, whose mean size is its sd times √(2/π).
    distances.scatter * sqrt(2 / pi() * (1 / levels.n_personas + 1 / levels.n_references))
        as chance_distance,
    if(levels.is_paired, described.correlation, null) as correlation,
    if(levels.is_paired, distances.equal_pick_share, null) as equal_pick_share,
    levels.no_interval_reason,
    {{ unit_of_answers() }},
    quantities.quantity_order,
    models.model_order
from levels
inner join described using ({{ keys }})
inner join {{ ref('int_distances_measured') }} as distances using ({{ keys }})
left join varieties using ({{ keys }})
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
inner join {{ ref('stg_registry__models') }} as models using (model_id)
