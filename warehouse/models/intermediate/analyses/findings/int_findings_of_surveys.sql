-- Each question is told in the main arm of its last round, or else in another that met the people.
with told as (
    select
        gaps.*,
        arms.round
    from {{ ref('survey_gaps') }} as gaps
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
    qualify rank() over (
        partition by quantity_id
        order by arms.base_arm != {{ main_arm() }} asc, arms.round_order desc, arm asc
    ) = 1
),

-- `mean` and `benchmark_mean` are the two numbers whose gap is tested.
comparisons as (
    select
        *,
        'gap_in_level' as finding_kind
    from told
    union all by name
    select
        * replace (
            null as option, variety as mean, benchmark_variety as benchmark_mean,
            variety_gap as gap, variety_gap_low as gap_low, variety_gap_high as gap_high,
            variety_p_value as p_value, variety_p_holm as p_holm, is_variety_clear as is_clear
        ),
        'gap_in_variety' as finding_kind
    from told
    union all by name
    select
        traits.*,
        traits.difference as mean,
        traits.benchmark_difference as benchmark_mean,
        told.round,
        'gap_in_traits' as finding_kind
    from {{ ref('trait_gaps') }} as traits
    inner join told using (arm, model_id, benchmark_id, quantity_id)
),

tested as (
    select * from comparisons
    where p_holm is not null
),

by_model as (
    select
        finding_kind,
        model_id,
        model_order,
        count(distinct quantity_id) as n_tested,
        count(distinct quantity_id) filter (where is_clear) as n_differing
    from tested
    group by all
),

counted as (
    select
        finding_kind,
        count(*) as n_models,
        list(
            {{ detail("'differing'", 'model_id', "'count'", value='n_differing') }}
            order by model_order
        ) || list(
            {{ detail("'tested'", 'model_id', "'count'", value='n_tested') }} order by model_order
        ) as details
    from by_model
    group by finding_kind
)

-- The clearest comparison of each kind stands for it.
select
    finding_kind,
    'survey' as page,
    'survey' as topic,
    list_position(['gap_in_level', 'gap_in_variety', 'gap_in_traits'], finding_kind) as place,
    is_clear,
    if(kind = 'number', 'number', 'event') as kind,
    trait as factor,
    trait_value as level,
    reference_value as reference_level,
    model_id,
    quantity_id,
    option,
    if(unit = 'share', 'change of share', unit) as unit,
    unit_name,
    {{ as_estimate('gap') }},
    p_holm,
    [
        {{ detail("'model'", 'model_id', 'tested.unit', value='mean') }},
        {{ detail("'people'", 'benchmark_id', 'tested.unit', value='benchmark_mean') }}
    ] || counted.details as details,
    arm,
    round,
    counted.n_models,
    count(distinct quantity_id) over (partition by finding_kind) as n_questions,
    n_personas as n_runs
from tested
inner join counted using (finding_kind)
qualify row_number() over (
    partition by finding_kind
    order by
        is_clear desc, {{ by_evidence('p_value') }} asc, quantity_order asc, model_order asc,
        benchmark_id asc, option asc, trait asc, value_order asc
) = 1
