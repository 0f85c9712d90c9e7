-- Rows are only ever appended. `record` is the JSON text as it came; the columns beside it are
-- copied out of it, so that an import can be checked without parsing what is already stored.
create table raw.imports (
    import_id integer not null,
    origin varchar not null,
    source varchar not null,
    imported_at timestamp not null
);

create table raw.retractions (
    import_id integer not null,
    retracted_at timestamp not null
);

create view raw.active_imports as
select imports.*
from raw.imports
where imports.import_id not in (select retractions.import_id from raw.retractions);

create table raw.responses (
    import_id integer not null,
    line_number integer not null,
    line_hash varchar not null,
    arm varchar not null,
    model_id varchar not null,
    quantity_id varchar not null,
    run_index integer not null,
    prompt_hash varchar,
    is_answered boolean not null,
    record varchar not null using compression zstd
);

create table raw.failed_attempts (
    import_id integer not null,
    line_number integer not null,
    line_hash varchar not null,
    arm varchar not null,
    model_id varchar not null,
    quantity_id varchar not null,
    run_index integer,
    prompt_hash varchar,
    record varchar not null using compression zstd
);

create table raw.requests (
    import_id integer not null,
    line_number integer not null,
    line_hash varchar not null,
    arm varchar not null,
    model_id varchar not null,
    quantity_id varchar not null,
    record varchar not null using compression zstd
);

create table raw.rejected_lines (
    import_id integer not null,
    line_number integer not null,
    line_hash varchar not null,
    arm varchar not null,
    reason varchar not null,
    content blob not null
);

create table raw.tax_units (
    import_id integer not null,
    line_number integer not null,
    file_hash varchar not null,
    agi double not null,
    weight double not null,
    size double not null,
    record varchar not null using compression zstd
);
