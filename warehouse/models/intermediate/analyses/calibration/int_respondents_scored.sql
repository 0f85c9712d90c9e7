-- A respondent is a model or a person, or the pool of a group, in which each member counts equally.
with cells as (
    select
        scored.*,
        models.model_name,
        models."group"
    from {{ ref('int_forecasts_scored') }} as scored
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    where scored.run_index is null and scored.wis is not null
),

pools as materialized (
    select
        arm,
        "group",
        quantity_id,
        levels,
        truth,
        yardstick,
        pool_quantiles_by_weight(
            flatten(list(cell_knots order by model_id)),
            flatten(list(cell_levels order by model_id)),
            flatten(list(
                list_transform(cell_knots, lambda run: 1 / len(cell_knots)) order by model_id
            )),
            {{ as_fractions('levels') }}
        ) as quantiles
    from cells
    where "group" is not null
    group by arm, "group", quantity_id, levels, truth, yardstick
),

forecasts as (
    select
        *,
        'model ' || model_id as respondent,
        model_name as respondent_name
    from cells
    union all by name
    select
        *,
        'group ' || "group" as respondent,
        'Pool of ' || "group" as respondent_name
    from pools
)

select
    arm,
    respondent,
    respondent_name,
    model_id,
    "group",
    quantity_id,
    {{ without_noise('2 * ' ~ pinball_loss('quantiles')) }} / yardstick as score,
    {{ width_levels('levels') }} as ends,
    (ends[2] - ends[1]) / 1e6 as stated_coverage,
    {{ covers('quantiles', 'ends') }} as is_covered
from forecasts
