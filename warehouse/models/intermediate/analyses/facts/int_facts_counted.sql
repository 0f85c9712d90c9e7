with specs as (
    select * from {{ ref('int_specifications_chosen') }}
    where is_reading
),

runs as (
    select
        runs.*,
        parsed.parse_status,
        parsed.is_misrecorded,
        models.organization
    from {{ all_slots() }} as runs
    inner join {{ ref('int_attempts_parsed') }} as parsed using (attempt_id)
    inner join {{ ref('stg_registry__models') }} as models on runs.model_id = models.model_id
    semi join specs using (spec_id)
)

select
    spec_id,
    null as subject_id,
    null as subject_name,
    [
        {{ fact('n_runs', 'count_if(is_usable)') }},
        {{ fact('n_models', 'count(distinct model_id)') }},
        {{ fact('n_quantities', 'count(distinct quantity_id)') }},
        {{ fact('n_organizations', 'count(distinct organization)') }},
        {{ fact('n_broken_replies', "count_if(parse_status in ('salvaged', 'unusable'))") }},
        {{ fact('n_misrecorded_runs', 'count_if(is_misrecorded)') }}
    ] as facts
from runs
where arm = {{ lead_arm() }}
group by spec_id
union all
select
    spec_id,
    arm as subject_id,
    arm as subject_name,
    [{{ fact('n_unusable_runs', 'count_if(not is_usable)') }}] as facts
from runs
group by spec_id, arm
union all
select
    spec_id,
    null as subject_id,
    null as subject_name,
    [{{ fact('n_failed_attempts', 'sum(n_attempts * (failure_class is not null)::int)') }}] as facts
from {{ ref('int_attempts_parsed') }}
cross join specs
group by spec_id
union all
select
    spec_id,
    null as subject_id,
    null as subject_name,
    [{{ fact('known_cost_usd', 'fsum(known_cost_usd)') }}] as facts
from {{ ref('int_requests_costed') }}
group by spec_id
union all
select
    spec_id,
    model_id as subject_id,
    model_name as subject_name,
    [{{ fact('model_cost_usd', 'fsum(known_cost_usd)') }}] as facts
from {{ ref('int_requests_costed') }}
inner join {{ ref('stg_registry__models') }} using (model_id)
group by spec_id, model_id, model_name
