{# Fails for each row on which one of the conditions is false. Unknown is not false. #}
{% test holds(model, conditions) %}
select *
from {{ model }}
where not (({{ conditions | join(') and (') }}))
{% endtest %}
