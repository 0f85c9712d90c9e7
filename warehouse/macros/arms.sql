{# The arm that every study has, and that other arms are compared with. #}
{% macro main_arm() -%}
    'main'
{%- endmacro %}

{# The arm that a table is about, unless the table compares arms. #}
{% macro lead_arm() -%}
    {{ main_arm() }}
{%- endmacro %}
