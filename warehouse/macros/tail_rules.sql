{# The top-rate formula needs an elasticity of at least zero, so the lower tail starts there. #}
{% macro tail_from_zero(knots) -%}
    case when {{ knots }}[1] is not null then [least(0, {{ knots }}[2])] || {{ knots }}[2:] end
{%- endmacro %}

{# The variance, back on the quantity's scale, of a normal on the transformed one. It has no closed
   form, but on a normal density the trapezoid rule converges very fast. #}
{% macro transformed_normal_variance(mean, sd) -%}
    {%- set weights = 'list_transform(range(-15, 16), lambda i: exp(-0.08 * i * i) * 0.4 / sqrt(2 * pi()))' -%}
    list_transform(
        [list_transform(range(-15, 16), lambda i: {{ from_real_line('(' ~ mean ~ ' + i * 0.4 * ' ~ sd ~ ')') }})],
        lambda xs: list_transform(
            [list_dot_product(xs, {{ weights }})],
            lambda center: list_dot_product([(x - center) ** 2 for x in xs], {{ weights }})
        )[1]
    )[1]
{%- endmacro %}
