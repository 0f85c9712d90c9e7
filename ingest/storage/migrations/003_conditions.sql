-- What a row was asked under, by name, as JSON: {"arm": "main", "persona": "none", "round": "may"}.
-- From here on `arm` is only the label that the row came with. Rows of earlier formats get their
-- condition from `ingest.storage.upgrading`, which needs the study's files.
alter table raw.responses add column condition varchar;
alter table raw.failed_attempts add column condition varchar;
alter table raw.requests add column condition varchar;
alter table raw.rejected_lines add column condition varchar;

-- Text that differs by round is noted for each condition.
alter table raw.descriptions add column condition varchar;

-- What the study has seen of its design, as JSON. The note with the highest number holds it all.
create table raw.design_notes (
    note_number integer not null,
    note varchar not null
);

-- 'event' for an answer that gives a probability, and null for one that gives quantiles.
alter table raw.responses add column kind varchar;
