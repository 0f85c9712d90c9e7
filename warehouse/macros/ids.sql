{# Each condition that rows are stored under, with the arm that it is in by today's files. #}
{% macro arms_by_condition() -%}
    (
        select
            arm,
            round,
            is_excluded,
            map_contains(lacking, 'round') as has_lost_its_round,
            unnest(stored_as) as condition
        from {{ ref('arms') }}
    )
{%- endmacro %}

{# A raw table's rows under the ids that the registries now use, without those that are excluded. #}
{% macro under_present_ids(lines, with_personas=false) -%}
    {%- set registries = {'model_id': 'models', 'quantity_id': 'quantities'} -%}
    {%- do registries.update({'persona_id': 'personas'} if with_personas else {}) -%}
    select
        lines.* exclude (condition) replace (
            {% for key, name in registries.items() %}
                coalesce({{ name }}.{{ key }}, lines.{{ key }}) as {{ key }},
            {% endfor %}
            coalesce(arms.arm, lines.arm) as arm
        ),
        {% for key, name in registries.items() %}
            (lines.{{ key }} is null or {{ name }}.{{ key }} is not null) as is_{{ key[:-3] }}_registered,
        {% endfor %}
    from {{ lines }} as lines
    left join {{ arms_by_condition() }} as arms on lines.condition = arms.condition
    {% for key, name in registries.items() %}
        left join (
            select
                {{ key }},
                is_excluded,
                unnest(list_distinct([{{ key }}] || former_ids)) as stored_id
            from {{ ref(name) }}
        ) as {{ name }} on lines.{{ key }} = {{ name }}.stored_id
    {% endfor %}
    where not coalesce(
        arms.is_excluded {% for name in registries.values() %} or {{ name }}.is_excluded{% endfor %}, false
    )
{%- endmacro %}

{# One number for a raw line, in the order in which the lines were stored. #}
{% macro line_id() -%}
    (import_id::bigint << 32) + line_number
{%- endmacro %}

{# The respondents, such as a market, that stand beside the panel and are in none of its averages. #}
{% macro benchmarks() -%}
    (select placed.model_id from {{ ref('int_models_listed') }} as placed where placed.is_benchmark)
{%- endmacro %}
