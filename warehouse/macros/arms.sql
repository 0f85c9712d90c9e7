{# The arm that every study has, and that other arms are compared with. #}
{% macro main_arm() -%}
    'main'
{%- endmacro %}

{# The arm that a table is about, unless the table compares arms: main, in the latest round. #}
{% macro lead_arm() -%}
    (select listed.arm from {{ ref('int_arms_listed') }} as listed where listed.is_lead)
{%- endmacro %}
