-- Whom an answer of a survey was given as. Such an answer's slot is its persona, and its run_index
-- says nothing. Null for all other answers.
alter table raw.responses add column persona_id varchar;
alter table raw.failed_attempts add column persona_id varchar;
