{# The attempts whose run_index is not the one that they were stored with, each with its `seat`. #}

{# Two copies of a study may both have filled a slot. The later answers get the lowest slots of
   their cell that were never tried. #}
{% macro seats_of_displaced(attempts) -%}
    {%- set cell = 'arm, model_id, quantity_id' -%}
    select
        unnest(attempt_ids) as attempt_id,
        unnest(list_resize(
            list_filter(
                range(1, len(attempt_ids) + len(tried) + 1), lambda n: not list_contains(tried, n)
            ),
            len(attempt_ids)
        ))::integer as seat
    from (
        select
            displaced.attempt_ids,
            list(distinct attempts.run_index) as tried
        from (
            select {{ cell }}, list(attempt_id order by attempt_id) as attempt_ids
            from (
                select {{ cell }}, attempt_id from {{ attempts }}
                where is_readable and persona_id is null
                qualify row_number() over (partition by {{ cell }}, run_index order by attempt_id) > 1
            )
            group by {{ cell }}
        ) as displaced
        inner join {{ attempts }} as attempts using ({{ cell }})
        group by displaced.attempt_ids
    )
{%- endmacro %}

{# A persona is one run of a cell. The runs are numbered in the order of the personas' ids. #}
{% macro seats_of_personas(attempts) -%}
    select
        attempt_id,
        dense_rank() over (partition by arm, model_id, quantity_id order by persona_id)::integer as seat
    from {{ attempts }}
    where persona_id is not null
{%- endmacro %}
