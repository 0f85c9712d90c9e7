{% set ends = {'': '', '_low': '- margin', '_high': '+ margin'} %}

-- A shift in position is put in the question's own unit by moving the reference's center by it.
with changes as (
    select
        tested.*,
        scaled.frame,
        {% for end, step in ends.items() %}
            estimate {{ step }} as change{{ end }},
            reference_center + yardstick * change{{ end }} as moved{{ end }},
        {% endfor %}
        adjusted.p_holm
    from {{ ref('int_questions_tested') }} as tested
    left join {{ ref('int_tests_adjusted') }} as adjusted using (test_id)
    left join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
)

select
    factor,
    level,
    reference_level,
    model_id,
    quantity_id,
    outcome,
    1 as n_quantities,
    {% for end in ends %}
        case
            when is_ratio then exp(change{{ end }})
            when outcome != 'position' then change{{ end }}
            else {{ from_working('moved' ~ end) }} - {{ from_working('reference_center') }}
        end as effect{{ end }},
    {% endfor %}
    p_value,
    p_holm,
    null::double as movement,
    null::double as movement_p_value,
    null::double as movement_p_holm,
    served_model_change,
    level_order,
    coalesce(models.model_order, 0) as model_order,
    n_models,
    null::double as typical_shift,
    1 as n_questions,
    1 as n_families,
    is_ratio,
    false as is_accuracy,
    null::varchar[] as interacts_with,
    no_interval_reason,
    no_interval_reason as remark,
    if(outcome = 'position', 'own unit', {{ effect_unit('outcome') }}) as unit,
    {{ kind_of('outcome') }} as kind,
    {{ is_clear('p_holm') }} as is_clear,
    if(outcome = 'position', quantities.unit, null) as unit_name,
    has_few_families,
    nullif(option, '') as option,
    n_personas
from changes
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
left join {{ ref('stg_registry__models') }} as models using (model_id)
