create table raw.restorations (
    import_id integer not null,
    restored_at timestamp not null
);

-- An import counts unless the latest word on it is a retraction.
create or replace view raw.active_imports as
select imports.*
from raw.imports
where not exists (
    select 1
    from raw.retractions
    where retractions.import_id = imports.import_id and not exists (
        select 1
        from raw.restorations
        where
            restorations.import_id = imports.import_id
            and restorations.restored_at > retractions.retracted_at
    )
);

-- The spool's finished files that this database has loaded.
create table raw.spool_files (
    name varchar not null,
    n_bytes bigint not null
);

-- What quantities.csv said of a quantity when an import's answers about it came.
create table raw.descriptions (
    import_id integer not null,
    quantity_id varchar not null,
    field varchar not null,
    text varchar
);
