{# Warns of each finding of these kinds in data_issues. #}
{% test no_issue(model, issue) %}
{{ config(severity='warn') }}
select *
from {{ model }}
where list_contains(split({{ literal(issue) }}, ' '), issue)
{% endtest %}
