{# DuckDB cannot spill lists to disk while it gathers them. So a dbt model that lists every run
   filters on this, and is built a slice at a time. Run by hand, its SQL keeps all rows. #}
{% macro in_slice(columns) -%}
    hash({{ columns }}) % coalesce(getvariable('n_slices'), 1) = coalesce(getvariable('slice'), 0)
{%- endmacro %}
