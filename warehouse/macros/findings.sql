{# A further number of a finding. `stem` names a column that has its interval in _low and _high. #}
{% macro detail(role, name='null', unit='unit', stem=none, value='null', outcome='null', is_clear='null') -%}
    {
        'role': ({{ role }})::varchar,
        'name': ({{ name }})::varchar,
        'outcome': ({{ outcome }})::varchar,
        'unit': ({{ unit }})::varchar,
        'estimate': ({{ stem or value }})::double,
        'estimate_low': ({{ stem ~ '_low' if stem else 'null' }})::double,
        'estimate_high': ({{ stem ~ '_high' if stem else 'null' }})::double,
        'is_clear': ({{ is_clear }})::boolean
    }
{%- endmacro %}

{# A finding's own number, with its interval. #}
{% macro as_estimate(stem) -%}
    {{ stem }} as estimate, {{ stem }}_low as estimate_low, {{ stem }}_high as estimate_high
{%- endmacro %}

{# Sorts by a p-value, in which noise breaks no tie. #}
{% macro by_evidence(p_value) -%}
    round(ln({{ p_value }} + 1e-300), 6)
{%- endmacro %}
