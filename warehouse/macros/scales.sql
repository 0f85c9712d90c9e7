{# A quantity's working scale is its own, its logarithm or its logit. Each macro takes the struct
   `frame` of int_quantities_scaled, or a run's `belief`, which has the same fields. #}

{# For a value inside the bounds. #}
{% macro to_working(x, frame='frame') -%}
    case {{ frame }}['scale']
        when 'log' then ln({{ x }} - {{ frame }}['lower'])
        when 'logit' then ln({{ x }} - {{ frame }}['lower']) - ln({{ frame }}['upper'] - {{ x }})
        else {{ x }}
    end
{%- endmacro %}

{# For a value that may be on a bound. Reads `lowest` and `highest` from the row. #}
{% macro held_to_working(x) -%}
    case
        when frame['scale'] = 'linear' or {{ x }} is null then {{ x }}
        else {{ to_working('least(greatest(' ~ x ~ ', lowest), highest)') }}
    end
{%- endmacro %}

{# A floor stands for its bound. exp() is capped, so that a wild tail is huge and not infinite. #}
{% macro from_working(t, frame='frame') -%}
    case
        when {{ frame }}['scale'] = 'linear' or {{ t }} is null then {{ t }}
        when {{ t }} <= {{ frame }}['lower_floor'] + 1e-12 then {{ frame }}['lower']
        when {{ t }} >= {{ frame }}['upper_floor'] - 1e-12 then {{ frame }}['upper']
        when {{ frame }}['scale'] = 'log' then {{ frame }}['lower'] + exp(least({{ t }}, 200))
        else {{ frame }}['lower']
            + ({{ frame }}['upper'] - {{ frame }}['lower']) / (1 + exp(least(-({{ t }}), 200)))
    end
{%- endmacro %}

{# Log and logit start at 0 unless a lower support is given. Reads the registry's columns. #}
{% macro low_bound() -%}
    if(scale = 'linear', lower_support, coalesce(lower_support, 0))
{%- endmacro %}

{# On log and logit, a value beyond a bound has no place. Reads the registry's columns. #}
{% macro is_off_the_scale(values) -%}
    coalesce(
        scale != 'linear'
        and (list_min({{ values }}) < {{ low_bound() }} or list_max({{ values }}) > upper_support),
        false
    )
{%- endmacro %}
