{% set level = 'factor, level, reference_level, level_order' %}
{% set other = 'other_factor, other_level, other_reference_level, other_level_order' %}
{% set keys = level ~ ', ' ~ other ~ ', outcome, is_ratio, is_ratio_of_means' %}

-- An interaction sets one pair of cells against another.
with pairs as (
    select *
    from {{ ref('int_cells_paired') }}
    inner join {{ outcomes() }} using (outcome)
    where option = '' and model_id not in {{ benchmarks() }}
),

-- A level's pair at another factor's level, against the same at that factor's reference. Each two
-- factors are taken once, in alphabetical order and with the round last.
crossed as (
    select
        pairs.*,
        others.factor as other_factor,
        others.level as other_level,
        others.reference_level as other_reference_level,
        others.level_order as other_level_order,
        reference.mean_y as other_y,
        reference.reference_y as other_reference_y
    from pairs
    inner join {{ ref('int_arms_compared') }} as others using (arm)
    inner join pairs as reference using (model_id, quantity_id, outcome)
    where
        reference.factor = pairs.factor and reference.arm = others.reference_arm
        and (pairs.factor = 'round', pairs.factor) < (others.factor = 'round', others.factor)
),

-- The model is a factor too: its pair, against the mean of the other models'.
by_model as (
    select
        pairs.*,
        'model' as other_factor,
        model_id as other_level,
        models.model_order as other_level_order,
        count(*) over stratum as n_together,
        (sum(mean_y) over stratum - mean_y) / (n_together - 1) as other_y,
        (sum(reference_y) over stratum - reference_y) / (n_together - 1) as other_reference_y
    from pairs
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    window stratum as (partition by factor, arm, quantity_id, outcome)
    qualify n_together > 1
),

contrasts as (
    select * from crossed
    union all by name
    select * from by_model
),

families as (
    {{ by_family('contrasts', keys, ['mean_y', 'reference_y', 'other_y', 'other_reference_y']) }}
),

estimates as (
    {{ over_families(
        'families', keys, ['mean_y', 'other_reference_y'], ['reference_y', 'other_y'],
        'is_ratio_of_means'
    ) }}
),

counted as (
    select
        factor,
        level,
        other_factor,
        other_level,
        outcome,
        coalesce(max(n_together), count(distinct model_id)) as n_models,
        if(
            bool_or(has_other_personas),
            'There is no interval, since other personas answered at each level. Their differences '
            || 'would pass for an interaction.',
            null
        ) as other_reason
    from contrasts
    group by all
),

tested as materialized (
    {{ with_t_test(
        'estimates inner join counted using (factor, level, other_factor, other_level, outcome)',
        'other_reason'
    ) }}
)

select
    *,
    {{ test_id('interaction', 'factor, level, outcome, other_factor, other_level') }} as test_id
from tested
