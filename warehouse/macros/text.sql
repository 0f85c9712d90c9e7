{% macro literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}

{# A registry cell that lists names. #}
{% macro split_list(column) -%}
    list_filter(
        list_transform(regexp_split_to_array({{ column }}, '[;,|\n]'), lambda item: trim(item)),
        lambda item: item != ''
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
