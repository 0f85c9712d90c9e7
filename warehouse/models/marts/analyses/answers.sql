-- depends_on: {{ ref('factors') }}
{% set first = ['arm', 'round', 'model_id', 'quantity_id', 'run_index'] %}
{% set has_personas = values_of('select persona_id from ' ~ ref('personas') ~ ' limit 1') %}
{% do first.append('persona_id') if has_personas %}
{% set of_models = ['model_name', 'group', 'is_benchmark'] %}
{% set of_quantities = ['quantity_name', 'unit', 'family', 'kind', 'true_value', 'true_option'] %}
{% set stated = [
    'is_usable', 'unusable_reason', 'asked_at', 'point', 'lower', 'upper', 'stated_coverage',
    'probability', 'option'
] %}
{% set scores = ['absolute_error', 'wis', 'error', 'is_covered', 'brier'] %}
{% set levels = stated_levels() %}
{% set taken = first + of_models + of_quantities + stated + scores + levels | list + ['data'] %}
{% set slot = 'arm, model_id, quantity_id, run_index' %}

with numbers as (
    select
        *,
        {{ width_levels('levels') }} as ends,
        quantiles[list_position(levels, ends[1])] as lower,
        quantiles[list_position(levels, ends[2])] as upper,
        (ends[2] - ends[1]) / 1e6 as stated_coverage
    from {{ ref('int_runs_read') }}
),

runs as (
    select * from numbers
    union all by name
    select
        *,
        place as probability,
        if(kind = 'event' or len([x for x in chances if x = list_max(chances)]) > 1, null, options)[
            list_position(chances, list_max(chances))
        ] as option
    from {{ ref('int_events_read') }}
),

parsed as (
    select
        attempt_id,
        failure_class,
        asked_at
    from {{ ref('int_attempts_parsed') }}
),

scored as (
    select
        {{ slot }},
        absolute_error,
        wis,
        wis / yardstick as error,
        {{ width_levels('own_levels') }} as ends,
        {{ covers('own_quantiles', 'ends', 'own_levels') }} as is_covered
    from {{ ref('int_forecasts_scored') }}
    where run_index is not null
    union all by name
    select
        {{ slot }},
        if(kind = 'event', 1 - chance_given, null) as absolute_error,
        brier
    from {{ ref('int_events_scored') }}
)

select
    arm,
    arms.round,
    model_id,
    quantity_id,
    run_index,
    {% if has_personas %}runs.persona_id,{% endif %}
    {{ own_columns(taken) }}
    {% for name in of_models %}
        models."{{ name }}",
    {% endfor %}
    {% for name in of_quantities %}
        quantities.{{ name }},
    {% endfor %}
    runs.is_usable,
    coalesce(runs.slip, parsed.failure_class) as unusable_reason,
    parsed.asked_at,
    runs.point,
    runs.lower,
    runs.upper,
    runs.stated_coverage,
    {% for name, level in levels.items() %}
        runs.quantiles[list_position(runs.levels, {{ level }})] as "{{ name }}",
    {% endfor %}
    runs.probability,
    runs.option,
    scored.{{ scores | join(', scored.') }}
from runs
inner join parsed using (attempt_id)
inner join {{ ref('int_arms_listed') }} as arms using (arm)
inner join {{ ref('int_models_listed') }} as models using (model_id)
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
left join {{ ref('personas') }} using (persona_id)
left join scored using ({{ slot }})
