{% macro literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}

{# A range that may lack one end: "0 to 1", "0 or more" or "1 or less". #}
{% macro range_in_words(lower, upper) -%}
    coalesce(
        format('{:.12g} to {:.12g}', {{ lower }}, {{ upper }}),
        format('{:.12g} or more', {{ lower }}),
        format('{:.12g} or less', {{ upper }})
    )
{%- endmacro %}

{# DuckDB refuses JSON that escapes half a surrogate pair, as cut-off replies do. Set whole pairs
   aside as \U, then turn what is left into the replacement character. #}
{% macro unpack_json(column, fields) -%}
    {%- set structure = literal(fields | tojson | string) -%}
    coalesce(
        try(json_transform({{ column }}, {{ structure }})),
        json_transform(
            replace({{ column }}, '\\', '\u005c')
            .regexp_replace('\\u([dD][89abAB]..)\\u([dD][c-fC-F]..)', '\\U\1\\U\2', 'g')
            .regexp_replace('\\u[dD][89a-fA-F]..', '\\ufffd', 'g')
            .replace('\U', '\u'),
            {{ structure }}
        )
    )
{%- endmacro %}

{# A registry's own columns, from the map `labels`. One that has a taken name stays in the map. #}
{% macro label_columns(relation, taken) -%}
    {% for name in label_names(relation) if name not in taken and name != 'labels' %}
        labels[{{ literal(name) }}] as "{{ name | replace('"', '""') }}",
    {% endfor %}
{%- endmacro %}

{# Those of these sentences that are not null, as one text; null if none. #}
{% macro sentences(parts) -%}
    nullif(concat_ws(' ', {{ parts | join(', ') }}), '')
{%- endmacro %}

{# The values in a query's one column, as a list for Jinja. It is empty while dbt only parses. #}
{% macro values_of(query) %}
    {% set found = run_query('select to_json(list(item)) from (' ~ query ~ ') as items (item)') if execute %}
    {{ return(fromjson(found[0][0] or '[]') or [] if execute else []) }}
{% endmacro %}
