{# Schemas are named as configured, without dbt's prefix. Marts have none, so they land in main. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}

{# State the CSV dialect: guessing it misreads a registry whose first rows have no quotes. #}
{% macro duckdb__load_csv_rows(model, agate_table) %}
    {% set sql %}
        copy {{ this }} from {{ literal(adapter.get_seed_file_path(model)) }} (
            header, auto_detect false, delimiter ',', quote '"', escape '"',
            strict_mode false, null_padding true, parallel false
        )
    {% endset %}
    {% do adapter.add_query(sql) %}
    {{ return(sql) }}
{% endmacro %}
