{# The arithmetic of the stored macros, on the names that stored_macros.sql gives them. #}

{# One run's chance of a value up to t, or with `<`, below t. #}
{% macro _cdf(t, comparison='<=') -%}
    {% call _let('_n', 'len(list_filter(_r.k, lambda _x: _x ' ~ comparison ~ ' ' ~ t ~ '))') %}
        case
            when {{ t }} is null then null
            when _n = 0 then 0::double
            when _n = len(_r.k) then 1::double
            else _r.c[_n] + (_r.c[_n + 1] - _r.c[_n]) * ({{ t }} - _r.k[_n]) / (_r.k[_n + 1] - _r.k[_n])
        end
    {% endcall %}
{%- endmacro %}

{# The place on the working scale at which the CDF is that of x. #}
{% macro _place_of(x) -%}
    case
        when _frame['scale'] = 'linear' or {{ x }} is null then {{ x }}::double
        when {{ x }} < _frame['lower'] then '-inf'::double
        when {{ x }} = _frame['lower'] then coalesce(_frame['lower_floor'], '-inf'::double)
        when {{ x }} >= _frame['upper'] then 'inf'::double
        else least(
            greatest({{ to_working(x, '_frame') }}, _frame['lower_floor']), _frame['upper_floor'] - 1e-13
        )
    end
{%- endmacro %}

{# The mean, in the quantity's unit, of a bin that is uniform from a to b on the working scale. #}
{% macro _bin_mean(a, b) -%}
    case
        when _frame['scale'] = 'linear' or {{ b }} - {{ a }} < 1e-6
            then {{ from_working('((' ~ a ~ ' + ' ~ b ~ ') / 2)', '_frame') }}
        when _frame['scale'] != 'logit'
            then {{ log_origin('_frame') }} + (exp(least({{ b }}, 700)) - exp(least({{ a }}, 700))) / ({{ b }} - {{ a }})
        else _frame['lower'] + (_frame['upper'] - _frame['lower'])
            * ({{ _softplus(b) }} - {{ _softplus(a) }}) / ({{ b }} - {{ a }})
    end
{%- endmacro %}

{# ln(1 + exp(t)), without losing a very small result. #}
{% macro _softplus(t) -%}
    case
        when {{ t }} < -12 then exp({{ t }}) - exp(2 * {{ t }}) / 2
        else greatest({{ t }}, 0) + ln(1 + exp(-abs({{ t }})))
    end
{%- endmacro %}

{# Search the sorted knots for the last one at which the CDF is short of p, and then follow the
   straight line to the next. #}
{% macro _quantile(p) -%}
    {%- set search -%}
        list_reduce(
            [1::bigint << _i for _i in range(log2(len(_grid))::bigint, -1, -1)],
            lambda _at, _step: _at + _step * (
                _at + _step < len(_grid) and {{ _average(_cdf('_grid[_at + _step]')) }} < {{ p }} - 1e-12
            )::bigint,
            0::bigint
        )
    {%- endset -%}
    {%- set solution -%}
        {% call _let('_grid', 'list_sort(list_distinct(flatten([_r.k for _r in _runs if _r.w > 0])))') %}
            {% call _let('_at', search) %}
                {% call _let('_ends', '[' ~ _average(_cdf('_grid[_at]')) ~ ', ' ~ _average(_cdf('_grid[_at + 1]', '<')) ~ ']') %}
                    case
                        when {{ p }} is null or _runs is null then null
                        when {{ p }} not between 0 and 1 then error('p should be between 0 and 1.')
                        when _at = 0 or _ends[2] <= {{ p }} + 1e-12 then _grid[_at + 1]
                        else _grid[_at] + (_grid[_at + 1] - _grid[_at]) * ({{ p }} - _ends[1]) / (_ends[2] - _ends[1])
                    end
                {% endcall %}
            {% endcall %}
        {% endcall %}
    {%- endset -%}
    {% call _let('_t', solution) %}{{ from_working('_t', '_frame') }}{% endcall %}
{%- endmacro %}
