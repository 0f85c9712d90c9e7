{% set question = 'arm, quantity_id, levels, truth, yardstick' %}
{% set pool = 'pool, "group", field_id' %}

-- A respondent is a model or a person, or a pool in which each member counts equally: the linear
-- pool of a group or of a whole field, or the median of a field's quantiles.
with cells as (
    select
        scored.*,
        models.model_name,
        models."group",
        fields.field_id,
        fields.n_members
    from {{ scored_cells() }} as scored
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    left join {{ ref('int_fields_formed') }} as fields
        on
            scored.arm = fields.arm and scored.model_id = fields.model_id
            and scored.outcome = fields.outcome
),

members as (
    select * exclude (field_id) from cells
    where "group" is not null
    union all by name
    select * exclude ("group") from cells
    where n_members > 1
),

pools as materialized (
    select
        {{ question }},
        outcome,
        "group",
        field_id,
        list(quantiles) as answers,
        coalesce(pool_quantiles_by_weight(
            flatten(list(cell_knots order by model_id)),
            flatten(list(cell_levels order by model_id)),
            flatten(list(
                list_transform(cell_knots, lambda run: 1 / len(cell_knots)) order by model_id
            )),
            {{ as_fractions('levels') }}
        ), [avg(forecast)]) as pooled
    from members
    group by {{ question }}, outcome, "group", field_id
),

combined as (
    select
        *,
        'linear' as pool,
        pooled as quantiles
    from pools
    union all
    select
        *,
        'median' as pool,
        list_transform(
            range(1, len(pooled) + 1),
            lambda place: list_median(list_transform(answers, lambda answer: answer[place]))
        ) as quantiles
    from pools
    where field_id is not null
),

forecasts as (
    select
        *,
        'model ' || model_id as respondent
    from cells
    union all by name
    select
        *,
        coalesce('group ' || "group", pool || ' ' || field_id) as respondent,
        levels as own_levels,
        quantiles as own_quantiles
    from combined
)

select
    arm,
    outcome,
    respondent,
    model_id,
    model_name,
    {{ pool }},
    model_id is not null and field_id is not null as is_in_field,
    quantity_id,
    {{ family_id() }} as family_id,
    family is not null as has_family,
    n_runs,
    if(outcome = 'brier', {{ brier_score('quantiles[1]') }}, {{ scaled_wis('quantiles') }})
        as score,
    {{ width_levels('own_levels') }} as ends,
    (ends[2] - ends[1]) / 1e6 as stated_coverage,
    {{ covers('own_quantiles', 'ends', 'own_levels') }} as is_covered
from forecasts
inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
