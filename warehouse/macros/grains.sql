{# The keys of a relation that occur twice or are partly null. #}
{% macro broken_grain(relation, columns) -%}
    select
        {{ literal(relation.identifier) }} as relation,
        concat_ws(', ', {{ columns | join(', ') }}) as key
    from {{ relation }}
    group by {{ columns | join(', ') }}
    having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{%- endmacro %}

{# The same for many dbt models at once, since dbt spends longer on a test than DuckDB on all of
   them. In a partial build, those that were not selected are passed over. #}
{% macro broken_grains(keys) -%}
    {% for name, columns in keys.items() %}
        {% set relation = ref(name) %}
        {% if is_in_this_run(name, relation) %}
            {{ broken_grain(relation, columns) }}
            union all
        {% endif %}
    {% endfor %}
    select
        null as relation,
        null as key
    where false
{%- endmacro %}
