{# The last step of `dbt build`. warehouse/plugin.py decides what may be written, and writes it. #}
{% macro export_tables(results) %}
    {% if execute and flags.WHICH == 'build' and not flags.EMPTY %}
        {% set run = {'nodes': graph.nodes, 'results': results, 'messages': []} %}
        {% do run_query('select 1') %}
        {% do adapter.store_relation('exports', none, [], 'exports', 'csv', run) %}
        {% for message in run.messages %}
            {% do print(message) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
