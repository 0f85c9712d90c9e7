{# One named figure. A fact with a verdict is a finding, whose robustness is checked. #}
{% macro fact(kind, value='null', text='null', verdict='null', p_value='null') -%}
    {
        'fact_kind': {{ literal(kind) }},
        'value': ({{ value }})::double,
        'text_value': ({{ text }})::varchar,
        'verdict': ({{ verdict }})::varchar,
        'p_value': ({{ p_value }})::double
    }
{%- endmacro %}

{# The model, or other holder, that comes first by a measure, which is the fact's value. #}
{% macro holder_fact(kind, measure, direction, holder='model_name') -%}
    {%- set first = 'order by ' ~ denoised(measure) ~ ' ' ~ direction ~ ', ' ~ holder -%}
    {%- set name = 'first(' ~ holder ~ ' ' ~ first ~ ')' -%}
    {{ fact(kind, 'first(' ~ measure ~ ' ' ~ first ~ ')', name, name) }}
{%- endmacro %}

{% macro tested_fact(kind, value) -%}
    {%- set verdict -%}
        if(p_value < 0.05, if({{ value }} < 0, 'negative', 'positive') || ', p < 0.05', 'p ≥ 0.05')
    {%- endset -%}
    {{ fact(kind, value, 'null', verdict, 'p_value') }}
{%- endmacro %}
