{# Warns of each finding of these kinds in data_issues that the study has not accepted. #}
{% test no_issue(model, issue) %}
{{ config(severity='warn') }}
select *
from {{ model }}
where not is_accepted and list_contains(split({{ literal(issue) }}, ' '), issue)
{% endtest %}
