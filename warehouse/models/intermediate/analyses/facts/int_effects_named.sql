{% set figures -%}
    effect as estimate, effect_low as low, effect_high as high, p_holm, p_value, unit
{%- endset %}
{% set level = "format('{} {} against {}', factor, level, reference_level)" %}
{% set other -%}
    concat(other_factor, ' ', other_level, ' against ' || other_reference_level)
{%- endset %}
{% set outcome = "format('on {} ({})', outcome, coalesce(unit_name, unit))" %}

select
    'effect' as fact_kind,
    concat_ws(':', factor, level, outcome, model_id) as subject_id,
    concat_ws(' ', {{ level }}, {{ outcome }}, 'for ' || model_id) as subject_name,
    {{ figures }},
    model_id is not null as is_detail
from {{ ref('effects') }}
union all
select
    'question_effect' as fact_kind,
    concat_ws(':', factor, level, outcome, quantity_id, option, model_id) as subject_id,
    concat_ws(' ', {{ level }}, {{ outcome }}, 'of', quantity_id, option, 'for ' || model_id)
        as subject_name,
    {{ figures }},
    model_id is not null or not (has_few_families or n_personas is not null) as is_detail
from {{ ref('question_effects') }}
union all
-- Two factors interact alike in either order, so nobody need know which is listed first.
select
    'interaction' as fact_kind,
    concat_ws(':', factor, level, other_factor, other_level, outcome) as subject_id,
    concat_ws(' ', {{ level }}, 'with', {{ other }}, {{ outcome }}) as subject_name,
    {{ figures }},
    other_factor = 'model' as is_detail
from {{ ref('interactions') }}
union all
select
    'interaction' as fact_kind,
    concat_ws(':', other_factor, other_level, factor, level, outcome) as subject_id,
    concat_ws(' ', {{ other }}, 'with', {{ level }}, {{ outcome }}) as subject_name,
    {{ figures }},
    false as is_detail
from {{ ref('interactions') }}
where other_factor != 'model'
