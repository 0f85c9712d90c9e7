{# A quantity's working scale is its own, its logarithm, its logit, or ln(x + 1) for a count. Each
   macro takes the struct `frame` of int_quantities_scaled, or a run's `belief`, which has the same
   fields. A frame's floors are where its tails are cut, and stand for its bounds. #}

{# For a value inside the bounds. #}
{% macro to_working(x, frame='frame') -%}
    case {{ frame }}['scale']
        when 'log' then ln({{ x }} - {{ frame }}['lower'])
        when 'count' then ln({{ x }} + 1)
        when 'logit' then ln({{ x }} - {{ frame }}['lower']) - ln({{ frame }}['upper'] - {{ x }})
        else {{ x }}
    end
{%- endmacro %}

{# For a value that may be on a bound. Where the frame has a floor, any value is held to it. Reads
   `lowest` and `highest` from the row. #}
{% macro held_to_working(x) -%}
    {%- set least -%}
        if(frame['lower_floor'] is not null or {{ x }} <= frame['lower'], lowest, null)
    {%- endset -%}
    {%- set most -%}
        if(frame['upper_floor'] is not null or {{ x }} >= frame['upper'], highest, null)
    {%- endset -%}
    case
        when frame['scale'] = 'linear' or {{ x }} is null then {{ x }}
        else {{ to_working('least(greatest(' ~ x ~ ', ' ~ least ~ '), ' ~ most ~ ')') }}
    end
{%- endmacro %}

{# What a value on a bound is worked with: halfway to the nearest value inside. #}
{% macro halfway(bound, nearest) -%}
    ({{ bound }} + ({{ nearest }} - {{ bound }}) / 2)
{%- endmacro %}

{# A floor stands for its bound. exp() is capped, so that a wild tail is huge and not infinite. #}
{% macro from_working(t, frame='frame') -%}
    case
        when {{ frame }}['scale'] = 'linear' or {{ t }} is null then {{ t }}
        when {{ t }} <= {{ frame }}['lower_floor'] + 1e-12 then {{ frame }}['lower']
        when {{ t }} >= {{ frame }}['upper_floor'] - 1e-12 then {{ frame }}['upper']
        when {{ frame }}['scale'] != 'logit' then {{ log_origin(frame) }} + exp(least({{ t }}, 200))
        else {{ frame }}['lower']
            + ({{ frame }}['upper'] - {{ frame }}['lower']) / (1 + exp(least(-({{ t }}), 200)))
    end
{%- endmacro %}

{# The value from which a logarithm is taken. #}
{% macro log_origin(frame) -%}
    (case {{ frame }}['scale'] when 'count' then -1 else {{ frame }}['lower'] end)
{%- endmacro %}

{# Every scale but the linear starts at 0 unless a lower support is given. Reads the registry's
   columns. #}
{% macro low_bound() -%}
    case scale
        when 'linear' then lower_support
        when 'count' then greatest(lower_support, 0)
        else coalesce(lower_support, 0)
    end
{%- endmacro %}

{# Off the linear scale, a value beyond a bound has no place. Reads the registry's columns. #}
{% macro is_off_the_scale(values) -%}
    coalesce(
        scale != 'linear'
        and (list_min({{ values }}) < {{ low_bound() }} or list_max({{ values }}) > upper_support),
        false
    )
{%- endmacro %}
