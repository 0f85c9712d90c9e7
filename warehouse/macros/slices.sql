{# DuckDB cannot spill lists to disk while it gathers them. So a dbt model that lists every run
   sets `is_sliced` in its meta and filters on this. Its query then runs once for each slice, so
   every `group by` and window in it must hold these columns. Run by hand, it keeps all rows. #}
{% macro in_slice(columns) -%}
    hash({{ columns }}) % coalesce(getvariable('n_slices'), 1) = coalesce(getvariable('slice'), 0)
{%- endmacro %}
