{# DuckDB replaces a relation atomically, so dbt's portable routine of building beside it,
   renaming twice and dropping is not needed. Skipping it saves time on every node. #}

{% materialization table, adapter='duckdb' %}
    {{ return(replace_relation('table', compiled_code)) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {# A view that named its database would stop working in a renamed copy of the file. #}
    {% set query = compiled_code | replace(adapter.quote(this.database) ~ '.', '') %}
    {{ return(replace_relation('view', query)) }}
{% endmaterialization %}

{% macro replace_relation(type, query) %}
    {% set relation = this.incorporate(type=type) %}
    {% set existing = load_cached_relation(this) %}
    {% if existing is not none and existing.type != type %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% if pre_hooks %}{% do run_hooks(pre_hooks) %}{% endif %}
    {% call statement('main') %}
        {% if 'n_slices' in query %}
            {{ create_in_slices(relation, query) }}
        {% else %}
            create or replace {{ type }} {{ relation }} as (
                {{ query }}
            );
        {% endif %}
        comment on {{ type }} {{ relation }} is {{ literal(model.description) }};
        {% for column in model.columns.values() %}
            comment on column {{ relation }}.{{ adapter.quote(column.name) }}
            is {{ literal(column.description) }};
        {% endfor %}
    {% endcall %}
    {% if post_hooks %}{% do run_hooks(post_hooks) %}{% endif %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}

{# Run a query that uses in_slice() once for each slice, of about 100,000 runs. #}
{% macro create_in_slices(relation, query) %}
    {% set n_slices = run_query('select count(*) // 100000 + 1 from raw.responses')[0][0] | int %}
    set variable n_slices = {{ n_slices }};
    {% for slice in range(n_slices) %}
        set variable slice = {{ slice }};
        {{ 'create or replace table %s as' % relation if loop.first else 'insert into %s' % relation }} (
            {{ query }}
        );
    {% endfor %}
{% endmacro %}
