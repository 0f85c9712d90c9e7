with requested as (
    select
        coalesce(nullif({{ literal(requested_reading()) }}, ''), reading) as chosen_id,
        chosen_id = 'published' or exists (
            from {{ ref('int_attempts_parsed') }} as attempts
            where attempts.is_recorded_as_parsed is not null
        ) as has_two_readings
    from {{ ref('settings') }}
)

-- Specifications that agree on the choices behind a step share the first one's work.
select
    specs.*,
    specs.rowid + 1 as spec_order,
    specs.spec_id = requested.chosen_id as is_chosen,
    requested.has_two_readings,
    first(specs.spec_id) over (
        partition by specs.uses_recorded_numbers, specs.has_paper_conventions order by spec_order
    ) as runs_spec_id,
    first(specs.spec_id) over (
        partition by specs.uses_recorded_numbers, specs.has_paper_conventions, specs.tail_rule
        order by spec_order
    ) as mixture_spec_id
from {{ ref('specifications') }} as specs
cross join requested
-- With no recorded numbers, half of the grid would only repeat the other half.
where requested.has_two_readings or specs.is_reading or not specs.uses_recorded_numbers
