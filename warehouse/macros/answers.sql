{# The columns of the mart `answers` that the study's own data decide. #}

{# A column for each factor, label and trait. One whose name is taken is prefixed with what it is of. #}
{% macro own_columns(taken) -%}
    {%- set used = taken | list -%}
    {%- set factors = values_of('select factor from ' ~ ref('factors') ~ ' where not is_excluded group by all order by min(rowid)') -%}
    {%- for prefix, source, names in [
        ('factor', 'arms.levels', factors),
        ('model', 'models.labels', label_names(ref('stg_registry__models'))),
        ('quantity', 'quantities.labels', label_names(ref('stg_registry__quantities'))),
        ('persona', 'personas.labels', label_names(ref('personas')))
    ] %}
        {%- for name in names %}
            {%- set heading = name if name | lower not in used else prefix ~ '_' ~ name %}
            {%- if heading | lower not in used %}
                {%- do used.append(heading | lower) %}
                {{ source }}[{{ literal(name) }}] as "{{ heading | replace('"', '""') }}",
            {%- endif %}
        {%- endfor %}
    {%- endfor %}
{%- endmacro %}

{# The levels, in millionths, that any run of three or more quantiles states, by their columns' names. #}
{% macro stated_levels() %}
    {% set names = {} %}
    {% for level in values_of('select distinct unnest(levels) from ' ~ ref('int_runs_read') ~ ' where len(levels) > 2') | sort %}
        {% do names.update({'p' ~ ('%02g' % (level / 10000)): level}) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
