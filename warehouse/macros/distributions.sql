{# A run's knots: its quantiles between the two ends of its tails. Reads `levels` and
   `has_fixed_constants` from the row. #}
{% macro run_knots(q, lower="null", upper="null") -%}
    {%- set below = _tail(q, q ~ '[2] - ' ~ q ~ '[1]', '(levels[2] - levels[1]) / levels[1]') -%}
    {%- set above = _tail(
        q, q ~ '[-1] - ' ~ q ~ '[-2]', '(levels[-1] - levels[-2]) / (1000000 - levels[-1])'
    ) -%}
    if(
        {{ q }} is null,
        null,
        [least(coalesce({{ lower }}, {{ q }}[1] - {{ below }}), {{ q }}[1])]
        || {{ q }}
        || [greatest(coalesce({{ upper }}, {{ q }}[-1] + {{ above }}), {{ q }}[-1])]
    )
{%- endmacro %}

{# An unbounded tail has the density of the bin beside it, which makes it a quarter as long at the
   standard levels. Beside an empty bin, it is a quarter of the run's range. #}
{% macro _tail(q, gap, ratio_of_masses) -%}
    coalesce(
        nullif({{ gap }}, 0) / ({{ ratio_of_masses }}),
        greatest({{ q }}[-1] - {{ q }}[1], has_fixed_constants::integer) / 4
    )
{%- endmacro %}

{# How REML, Bayes and the normal tails map a working scale onto the whole line: by a logit between
   two bounds, and a log beside one. A value stays a margin inside the bounds. The paper's margin
   is a fixed billionth, and ours reaches halfway to the nearest answer. Reads the row of
   int_quantities_scaled and one of `runs`, and gives the struct that the next two macros call
   `line`. #}
{% macro real_line() -%}
    {%- set is_mapped = "frame['scale'] = 'linear' and (has_fixed_constants or has_interior)" -%}
    {%- set span = "(upper_support - lower_support)" -%}
    {%- set gaps = {'lower': 'runs.lowest - lower_support', 'upper': 'upper_support - runs.highest'} -%}
    {
        {% for side, gap in gaps.items() %}
            '{{ side }}': if({{ is_mapped }}, {{ side }}_support, null),
            '{{ side }}_margin': if(
                has_fixed_constants,
                least(1e-9 * greatest(coalesce({{ span }}, abs({{ side }}_support)), 1), {{ span }} / 1000),
                {{ gap }}
            ),
        {% endfor %}
        'unit': if(
            has_fixed_constants or frame['scale'] != 'linear'
            or (has_interior and coalesce(lower_support, upper_support) is not null),
            1,
            yardstick
        )
    }
{%- endmacro %}

{% macro to_real_line(x) -%}
    {%- set above = "greatest(" ~ x ~ " - line['lower'], line['lower_margin'])" -%}
    {%- set below = "greatest(line['upper'] - " ~ x ~ ", line['upper_margin'])" -%}
    {%- set span = "(line['upper'] - line['lower'])" -%}
    case
        when line['lower'] is null and line['upper'] is null then {{ x }}
        when line['upper'] is null then ln({{ above }})
        when line['lower'] is null then -ln({{ below }})
        else
            ln(least({{ above }}, {{ span }} - line['upper_margin']))
            - ln(least({{ below }}, {{ span }} - line['lower_margin']))
    end
{%- endmacro %}

{# The inverse. exp() is capped so that a wild answer gives a huge end, not an infinite one. #}
{% macro from_real_line(y) -%}
    case
        when line['lower'] is null and line['upper'] is null then {{ y }}
        when line['upper'] is null then line['lower'] + exp(least({{ y }}, 200))
        when line['lower'] is null then line['upper'] - exp(least(-{{ y }}, 200))
        else line['lower'] + (line['upper'] - line['lower']) / (1 + exp(least(-{{ y }}, 200)))
    end
{%- endmacro %}

{# The standard normal's 95% quantile. #}
{% macro z95() -%}
    1.6448536269514722::double
{%- endmacro %}
