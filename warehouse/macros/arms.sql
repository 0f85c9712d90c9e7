{# The arm that every study has, and that other arms are compared with. #}
{% macro main_arm() -%}
    'main'
{%- endmacro %}

{# The arm that a table is about, unless the table compares arms: main, in the latest round. #}
{% macro lead_arm() -%}
    (select listed.arm from {{ ref('int_arms_listed') }} as listed where listed.is_lead)
{%- endmacro %}

{# A window: whether a row is of the main arm, in the last round in which its partition has any. #}
{% macro is_last_of_main(partition_by) -%}
    (
        base_arm = {{ main_arm() }}
        and round_order = max(round_order) over (partition by base_arm, {{ partition_by }})
    )
{%- endmacro %}
