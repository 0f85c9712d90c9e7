{# Scores of quantiles q. Each reads from the row their `levels`, the `truth` and the `yardstick`,
   all on the working scale. #}

{% macro pinball_loss(q) -%}
    list_avg(list_transform(
        {{ q }}, {{ lambda_of('_q, _i') }} ((truth < _q)::integer - levels[_i] / 1e6) * (_q - truth)
    ))
{%- endmacro %}

{# The weighted interval score in yardsticks, which compares across quantities. #}
{% macro scaled_wis(q) -%}
    {{ without_noise('2 * ' ~ pinball_loss(q)) }} / yardstick
{%- endmacro %}

{# Zero where a quantile is the truth, but for rounding. #}
{% macro _excess(quantile) -%}
    {{ denoised('(' ~ quantile ~ ' - truth) / yardstick') }}
{%- endmacro %}

{# An interval includes its ends. Null unless both are among the levels. #}
{% macro covers(q, ends, levels='levels') -%}
    {%- set low = _excess(q ~ '[list_position(' ~ levels ~ ', ' ~ ends ~ '[1])]') -%}
    {%- set high = _excess(q ~ '[list_position(' ~ levels ~ ', ' ~ ends ~ '[2])]') -%}
    if(list_has_all({{ levels }}, {{ ends }}), {{ low }} <= 0 and {{ high }} >= 0, null)
{%- endmacro %}

{% macro central(percent) -%}
    [{{ (100 - percent) * 5000 }}, {{ (100 + percent) * 5000 }}]
{%- endmacro %}

{# Cooke: which bin holds the truth. On a quantile, it falls in the lower one. #}
{% macro cooke_bin(q) -%}
    (1 + len(list_filter({{ q }}, lambda _q: {{ _excess('_q') }} < 0)))
{%- endmacro %}

{# Cooke: the divergence of knots from the uniform on their range. An empty bin would make it
   infinite, and so counts as a billionth of the range. #}
{% macro cooke_information(k) -%}
    list_sum(list_transform(
        {{ masses_of('levels') }},
        {{ lambda_of('_mass, _i') }} _mass * ln(
            _mass / greatest(({{ k }}[_i + 1] - {{ k }}[_i]) / ({{ k }}[-1] - {{ k }}[1]), 1e-9)
        )
    ))
{%- endmacro %}

{# Cooke: the chance of bin shares this far from the stated masses, in n questions. #}
{% macro cooke_calibration(bins, n) -%}
    {%- set share = '(len(list_filter(' ~ bins ~ ', lambda _bin: _bin = _i)) / len(' ~ bins ~ '))' -%}
    chi_square_tail(len(levels)::integer, 2 * {{ n }} * list_sum(list_transform(
        {{ masses_of('levels') }},
        {{ lambda_of('_mass, _i') }} {{ share }} * ln(greatest({{ share }}, 1e-300) / _mass)
    )))
{%- endmacro %}
