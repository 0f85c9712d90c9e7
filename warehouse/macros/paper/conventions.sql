{# The paper's oddities. Each macro reads has_paper_conventions from the row's specification.
   docs/paper-method.md lists these and the few that stand in dbt models. #}

{# The paper lifts a quantile that decreases to the one before it; sorting keeps every number. #}
{% macro running_maximum(q) -%}
    list_transform({{ q }}, {{ lambda_of('_x, _i') }} list_max(list_slice({{ q }}, 1, _i)))
{%- endmacro %}

{# The paper cuts an interval's ends to four significant digits before it takes the width. #}
{% macro reported_width(lower, upper) -%}
    if(
        has_paper_conventions,
        printf('%.4g', {{ denoised(upper) }})::double
        - printf('%.4g', {{ denoised(lower) }})::double,
        {{ upper }} - {{ lower }}
    )
{%- endmacro %}

{# In the paper, centers, reported widths and between-run SDs tie only if the doubles are equal. #}
{% macro tie_key(value, unit='yardstick') -%}
    if(has_paper_conventions, {{ value }}, {{ denoised('(' ~ value ~ ') / ' ~ unit) }})
{%- endmacro %}

{# The paper's other ties are at nine decimals, whatever the unit. #}
{% macro rounded_key(value) -%}
    {{ denoised('(' ~ value ~ ') / if(has_paper_conventions, 1, yardstick)') }}
{%- endmacro %}

{# The arm that the paper's tables are about, unless they compare arms. #}
{% macro paper_arm() -%}
    (select any_value(led.lead_arm) from {{ ref('int_specifications_chosen') }} as led)
{%- endmacro %}

{# The quantities that the findings rest on, and so the only ones that the grid pools. #}
{% macro grid_quantities() -%}
    {{ quantities_of_sets('is_headline or is_subpanel') }}
{%- endmacro %}
