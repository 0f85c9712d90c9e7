{# The yes/no statements that chances over options make. For unordered options, they are the chances
   themselves. For ordered ones, they are the chance of each option or a later one, apart from the
   first. So an event makes one, its probability. Reads `kind` from the row. #}
{% macro statements(chances) -%}
    if(kind = 'choice', {{ chances }}, [list_sum({{ chances }}[_i:]) for _i in range(2, len({{ chances }}) + 1)])
{%- endmacro %}

{# The sum of the squared errors of such statements: the ranked probability score, or when halved for
   unordered options, the Brier score. Reads `truths` and `share` from the row. #}
{% macro brier_score(statements) -%}
    share * list_sum([({{ statements }}[_i] - truths[_i]) ** 2 for _i in range(1, len(truths) + 1)])
{%- endmacro %}

{# A row for each option of each run. An event has one, without an option, and so has an unusable run. #}
{% macro runs_by_option() -%}
    select
        * exclude (shown),
        if(kind = 'event', null, options[shown]) as option,
        if(kind = 'event', null, shown) as option_order,
        chances[shown] as probability
    from (
        select
            *,
            unnest(case
                when not is_usable then [null] when kind = 'event' then [2] else range(1, len(options) + 1)
            end) as shown
        from {{ ref('int_events_read') }}
    ) as listed
{%- endmacro %}

{# The kind of question that an outcome belongs to. #}
{% macro kind_of(outcome) -%}
    if({{ outcome }} in ('probability', 'brier'), 'event', 'number')
{%- endmacro %}

{# The slots of both kinds of question, for counting them. #}
{% macro all_slots() -%}
    {%- set slot = 'arm, model_id, quantity_id, persona_id, attempt_id, is_usable' -%}
    (
        select {{ slot }}, false as is_event from {{ ref('int_runs_read') }}
        union all
        select {{ slot }}, true as is_event from {{ ref('int_events_read') }}
    )
{%- endmacro %}
