{# Warns of each finding of one kind in data_issues. #}
{% test no_issue(model, issue) %}
    {{ config(severity='warn') }}
select *
from {{ model }}
where issue = {{ literal(issue) }}
{% endtest %}
