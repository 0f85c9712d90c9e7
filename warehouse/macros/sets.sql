{% macro quantities_of_sets(condition) -%}
    (select quantity_id from {{ ref('int_sets_listed') }} where {{ condition }})
{%- endmacro %}

{# The quantities that the findings rest on, and so the only ones that the grid pools. #}
{% macro grid_quantities() -%}
    {{ quantities_of_sets('is_headline or is_subpanel') }}
{%- endmacro %}
