{# The paper's five levels, in millionths. udfs/levels.py has them for Python. #}
{% macro standard_levels() -%}
    [50000, 250000, 500000, 750000, 950000]
{%- endmacro %}
