{% test grain(model, columns) %}
    {{ broken_grain(model, columns) }}
{% endtest %}
