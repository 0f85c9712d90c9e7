{# A run's seven knots: its quantiles between the two ends of its tails. #}
{% macro run_knots(q, lower="null", upper="null") -%}
    if(
        {{ q }} is null,
        null,
        [least(coalesce({{ lower }}, {{ q }}[1] - {{ _tail(q, 1, 2) }}), {{ q }}[1])]
        || {{ q }}
        || [greatest(coalesce({{ upper }}, {{ q }}[5] + {{ _tail(q, 4, 5) }}), {{ q }}[5])]
    )
{%- endmacro %}

{# An unbounded tail is a quarter of the neighbouring gap. #}
{% macro _tail(q, i, j) -%}
    coalesce(nullif({{ q }}[{{ j }}] - {{ q }}[{{ i }}], 0), greatest({{ q }}[5] - {{ q }}[1], 1)) / 4
{%- endmacro %}

{# Map the support onto the whole line: logit between two bounds, log beside one. A value stays
   a small margin inside the bounds. Reads lower_support and upper_support from the row. #}
{% macro to_real_line(x) -%}
    {%- set span = "(upper_support - lower_support)" -%}
    {%- set margin = "least(1e-9 * greatest(" ~ span ~ ", 1), " ~ span ~ " / 1000)" -%}
    case
        when lower_support is null and upper_support is null then {{ x }}
        when upper_support is null
            then ln(greatest({{ x }} - lower_support, 1e-9 * greatest(abs(lower_support), 1)))
        when lower_support is null
            then -ln(greatest(upper_support - {{ x }}, 1e-9 * greatest(abs(upper_support), 1)))
        else
            ln(least(greatest({{ x }} - lower_support, {{ margin }}), {{ span }} - {{ margin }}))
            - ln(least(greatest(upper_support - {{ x }}, {{ margin }}), {{ span }} - {{ margin }}))
    end
{%- endmacro %}

{# The inverse. exp() is capped so that a wild answer gives a huge end, not an infinite one. #}
{% macro from_real_line(y) -%}
    case
        when lower_support is null and upper_support is null then {{ y }}
        when upper_support is null then lower_support + exp(least({{ y }}, 200))
        when lower_support is null then upper_support - exp(least(-{{ y }}, 200))
        else lower_support + (upper_support - lower_support) / (1 + exp(least(-{{ y }}, 200)))
    end
{%- endmacro %}

{# The standard normal's 95% quantile. #}
{% macro z95() -%}
    1.6448536269514722::double
{%- endmacro %}
