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
        partition by
            specs.uses_recorded_numbers, specs.has_paper_conventions, specs.tail_rule,
            specs.has_fixed_constants
        order by spec_order
    ) as mixture_spec_id
from {{ ref('specifications') }} as specs
cross join requested
where
    specs.is_reading
    -- With no recorded numbers, half of the grid would only repeat the other half.
    or (specs.is_in_grid and (requested.has_two_readings or not specs.uses_recorded_numbers))
    -- Table A4 keeps the paper's constants in the published reading.
    or (specs.has_fixed_constants and requested.chosen_id = 'published')
