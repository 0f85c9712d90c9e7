select
    attempts.arm,
    attempts.model_id,
    models.wave,
    attempts.failure_class,
    sum(attempts.n_attempts)::bigint as n_attempts
from {{ ref('int_attempts_parsed') }} as attempts
inner join {{ ref('stg_registry__models') }} as models using (model_id)
where attempts.failure_class is not null
group by all
