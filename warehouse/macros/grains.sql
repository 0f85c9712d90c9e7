{# The keys of a relation that occur twice or are partly null. #}
{% macro broken_grain(relation, columns) -%}
    select
        {{ literal(relation.identifier) }} as relation,
        concat_ws(', ', {{ columns | join(', ') }}) as key
    from {{ relation }}
    group by {{ columns | join(', ') }}
    having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{%- endmacro %}

{# The same for many dbt models at once. dbt spends longer on a test than DuckDB on all of them. #}
{% macro broken_grains(keys) -%}
    {% for name, columns in keys.items() %}
        {{ broken_grain(ref(name), columns) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
{%- endmacro %}
