-- A stated number matches a value that rounds to it. It may end in %, or start with < or >.
with claims as (
    select
        *,
        rowid + 1 as claim_order,
        if(ends_with(stated, '%'), 100, 1) as scale,
        try_cast(regexp_replace(stated, '[<>%]', '', 'g') as double) as stated_number,
        len(regexp_extract(stated, '\.(\d+)', 1)) as n_decimals,
        try_cast(regexp_extract(stated, '\de([-+]?\d+)', 1) as integer) as exponent,
        10 ** (coalesce(exponent, 0) - n_decimals) as last_place
    from {{ ref('claims') }}
),

checked as (
    select
        claims.*,
        facts.spec_id,
        facts.value * claims.scale as figure,
        coalesce(
            facts.text_value,
            printf(
                '%.' || (claims.n_decimals + 2 * regexp_matches(stated, '^[<>]')::int)
                || if(claims.exponent is null, 'f', 'e'),
                {{ significant('figure') }}
            ) || if(claims.scale = 100, '%', '')
        ) as found,
        case
            when facts.text_value is not null then facts.text_value = claims.stated
            when starts_with(claims.stated, '>') then figure > claims.stated_number
            when starts_with(claims.stated, '<') then figure < claims.stated_number
            else abs(figure - claims.stated_number) <= claims.last_place * (0.5 + 1e-6)
        end as is_match
    from claims
    left join {{ ref('int_facts_named') }} as facts using (fact_id)
)

select
    claim_id,
    claim_order,
    section,
    statement,
    fact_id,
    stated,
    any_value(found) filter (where spec_id = 'published') as published,
    any_value(found) filter (where spec_id = 'corrected') as corrected,
    case list(spec_id order by spec_id) filter (
        where is_match and spec_id in ('published', 'corrected')
    )
        when ['corrected', 'published'] then 'holds'
        when ['published'] then 'changes when re-read'
        when ['corrected'] then 'holds only when re-read'
        else if(coalesce(published, corrected) is null, 'no such fact', 'differs in both readings')
    end as claim_verdict,
    reason,
    evidence,
    is_decisive
from checked
group by claim_id, claim_order, section, statement, fact_id, stated, reason, evidence, is_decisive
