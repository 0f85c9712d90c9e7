{% set spread = 'max(top_rate_p50) - min(top_rate_p50)' %}

select
    spec_id,
    [
        {{ fact('lowest_top_rate', 'min(top_rate_p50)') }},
        {{ fact('highest_top_rate', 'max(top_rate_p50)') }},
        {{ holder_fact('lowest_top_rate_model', 'top_rate_p50', 'asc') }},
        {{ holder_fact('highest_top_rate_model', 'top_rate_p50', 'desc') }},
        {{ fact('lowest_eti_p05', 'min(eti_p05)') }},
        {{ fact(
            'top_rate_spread', spread,
            verdict='if(' ~ spread ~ " < min(top_rate_p95 - top_rate_p05),"
            ~ " 'narrower than the 90% interval of every model',"
            ~ " 'at least as wide as the narrowest 90% interval of any model')"
        ) }}
    ] as facts
from {{ ref('int_top_rates_implied') }}
inner join {{ ref('stg_registry__models') }} using (model_id)
where is_baseline
group by spec_id
union all by name
select
    spec_id,
    [{{ fact('n_sign_consistent', 'count_if(is_sign_consistent)') }}] as facts
from {{ ref('int_conventions_audited') }}
where arm = {{ paper_arm() }}
group by spec_id
union all by name
select
    spec_id,
    band as subject_id,
    band as subject_name,
    [{{ fact('n_in_band', 'count(*)') }}] as facts
from {{ ref('int_conventions_audited') }}
where arm = {{ paper_arm() }}
group by spec_id, band
