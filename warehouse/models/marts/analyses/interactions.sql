{% set level = 'factor, level, reference_level, level_order' %}
{% set other = 'other_factor, other_level, other_reference_level, other_level_order' %}
{% set keys = level ~ ', ' ~ other ~ ', outcome, is_ratio' %}

with pairs as (
    select *
    from {{ ref('int_cells_paired') }}
    inner join {{ outcomes() }} using (outcome)
    where not is_accuracy
),

-- A level's difference at another factor's level, less the same at that factor's reference. Each
-- two factors are taken once, in alphabetical order and with the round last.
crossed as (
    select
        pairs.*,
        others.factor as other_factor,
        others.level as other_level,
        others.reference_level as other_reference_level,
        others.level_order as other_level_order,
        pairs.difference - reference.difference as contrast
    from pairs
    inner join {{ ref('int_arms_compared') }} as others using (arm)
    inner join pairs as reference using (model_id, quantity_id, outcome)
    where
        reference.factor = pairs.factor and reference.arm = others.reference_arm
        and (pairs.factor = 'round', pairs.factor) < (others.factor = 'round', others.factor)
),

-- The model is a factor too: its difference, less the mean of the other models'.
by_model as (
    select
        pairs.*,
        'model' as other_factor,
        model_id as other_level,
        models.model_order as other_level_order,
        difference - (sum(difference) over stratum - difference) / (count(*) over stratum - 1)
            as contrast,
        list(model_id) over stratum as model_ids
    from pairs
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    window stratum as (partition by factor, arm, quantity_id, outcome)
    qualify count(*) over stratum > 1
),

contrasts as (
    select
        *,
        [model_id] as model_ids
    from crossed
    union all by name
    select * from by_model
),

estimates as (
    {{ over_quantities('contrasts', 'contrast', keys, by_model=false) }}
),

tested as materialized (
    {{ with_t_test('estimates') }}
),

adjusted as (
    {{ with_holm('tested', 'factor, other_factor') }}
),

counted as (
    select
        factor,
        level,
        other_factor,
        other_level,
        outcome,
        list_unique(flatten(list(distinct model_ids)))::bigint as n_models
    from contrasts
    group by all
)

select
    factor,
    level,
    reference_level,
    other_factor,
    other_level,
    other_reference_level,
    outcome,
    n_models,
    n_questions,
    n_families,
    {{ effect_columns() }},
    p_value,
    p_holm,
    is_ratio,
    no_interval_reason,
    level_order,
    other_level_order,
    {{ effect_unit('outcome') }} as unit,
    {{ kind_of('outcome') }} as kind,
    {{ is_clear('p_holm') }} as is_clear
from adjusted
inner join counted using (factor, level, other_factor, other_level, outcome)
