{# Scores of five quantiles, q, against a true value, y. #}

{% macro pinball_loss(q, y) -%}
    list_avg(list_transform(
        [1, 2, 3, 4, 5],
        lambda i: (({{ y }} < {{ q }}[i])::integer - [0.05, 0.25, 0.5, 0.75, 0.95][i]::double)
        * ({{ q }}[i] - {{ y }})
    ))
{%- endmacro %}

{# An interval includes its ends. #}
{% macro covers(q, y, percent) -%}
    {%- set i = {50: 2, 90: 1}[percent] -%}
    ({{ denoised(y) }} between {{ denoised(q ~ '[' ~ i ~ ']') }} and {{ denoised(q ~ '[' ~ (6 - i) ~ ']') }})
{%- endmacro %}

{# Cooke: which of the six bins holds the truth. On a quantile, it falls in the lower one. #}
{% macro cooke_bin(q, y) -%}
    (1 + len(list_filter({{ q }}, lambda x: {{ denoised('x') }} < {{ denoised(y) }})))
{%- endmacro %}

{# Cooke: the divergence of seven knots from the uniform on their range. An empty bin would make it
   infinite, and so counts as a billionth of the range. #}
{% macro cooke_information(k) -%}
    list_sum(list_transform(
        range(1, 7),
        lambda i: {{ bin_mass('i') }} * ln(
            {{ bin_mass('i') }}
            / greatest(({{ k }}[i + 1] - {{ k }}[i]) / ({{ k }}[7] - {{ k }}[1]), 1e-9)
        )
    ))
{%- endmacro %}

{# Cooke: the chance of bin shares this far from the stated masses, in n questions. #}
{% macro cooke_calibration(bins, n) -%}
    {%- set share = '(len(list_filter(' ~ bins ~ ', lambda bin: bin = i)) / len(' ~ bins ~ '))' -%}
    chi_square_tail(5, 2 * {{ n }} * list_sum(list_transform(
        range(1, 7), lambda i: {{ share }} * ln(greatest({{ share }}, 1e-300) / {{ bin_mass('i') }})
    )))
{%- endmacro %}

{% macro bin_mass(i) -%}
    [0.05, 0.2, 0.25, 0.25, 0.2, 0.05][{{ i }}]::double
{%- endmacro %}
