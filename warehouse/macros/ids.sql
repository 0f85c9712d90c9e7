{# A raw table's rows under the ids that the registries now use, without those that are excluded. #}
{% macro under_present_ids(lines) -%}
    {%- set registries = {'arm': 'arms', 'model_id': 'models', 'quantity_id': 'quantities'} -%}
    select
        lines.* replace (
            {% for key, name in registries.items() %}
                coalesce({{ name }}.{{ key }}, lines.{{ key }}) as {{ key }}{{ ',' if not loop.last }}
            {% endfor %}
        ),
        models.model_id is not null as is_model_registered,
        quantities.quantity_id is not null as is_quantity_registered
    from {{ lines }} as lines
    {% for key, name in registries.items() %}
        left join (
            select
                {{ key }},
                is_excluded,
                unnest(list_distinct([{{ key }}] || former_ids)) as stored_id
            from {{ ref(name) }}
        ) as {{ name }} on lines.{{ key }} = {{ name }}.stored_id
    {% endfor %}
    where not coalesce(arms.is_excluded or models.is_excluded or quantities.is_excluded, false)
{%- endmacro %}
