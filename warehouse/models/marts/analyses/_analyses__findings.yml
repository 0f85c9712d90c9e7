models:
  - name: key_findings
    description: >-
      One row per finding, with its numbers, its scope and its evidence. The report only words
      these. A column that does not apply to a kind of finding is null.
    columns:
      - name: finding_order
        description: The finding's position, from 1, with the headlines first.
      - name: finding_kind
        description: >-
          `own` is a sentence of findings.csv, and `pool` what all models believe of a quantity. Of
          levels and rounds: `effect`, `question_effect`, `no_effect`, `models_differ` and
          `interaction`. Of skill: `best`, `groups`, `crowd`, `overconfidence`, and `elsewhere` for
          those who are absent from the main ranking. Of a survey: `gap_in_level`, `gap_in_variety`
          and `gap_in_traits`, whose trait is in `factor` and its values in the levels. The others
          are `literature`, `disagreement` and `rereading`.
      - name: is_headline
        description: Whether it opens the report, in the order of the seed finding_ranks.
      - name: is_clear
        description: Whether its adjusted p-value is under 0.05; null if it is no test.
      - name: other_factor
        description: The second factor of an interaction.
      - name: other_level
        description: The second factor's level.
      - name: other_reference_level
        description: The second factor's reference.
      - name: subject_name
        description: The respondent or the pool whose skill it is about.
      - name: other_name
        description: The respondent or the pool that this one is set against.
      - name: estimate
        description: The finding's main number.
        config: &by_row {meta: {unit: by row}}
      - name: estimate_low
        description: The lower end of its 95% interval, or of a pool's 90% interval.
        config: *by_row
      - name: estimate_high
        description: The upper end of that interval.
        config: *by_row
      - name: p_holm
        description: The adjusted p-value. For models_differ, it is that of the difference.
        config: {meta: {unit: p-value}}
      - name: details
        description: >-
          Its further numbers, each with a role, such as a level's outcomes or the best
          respondent's rivals.
      - name: round
        description: The arm's round; null without rounds.
      - name: n_questions
        description: The number of quantities that it is over.
      - name: n_scored
        description: How many of those its outcomes of accuracy are over.
      - name: n_levels
        description: The number of levels or rounds that were tested, where none had an effect.
      - name: n_runs
        description: The number of answers that it is over, or in a survey of personas.
      - name: remark
        description: Why it has no interval, or what a reader should know of it; null if nothing.
      - name: sentence
        description: The study's own sentence, with its facts still in braces.
      - name: fact_ids
        description: The facts that it rests on.
      - name: page
        description: The page of the report, or the table, that has its numbers.
      - name: evidence
        description: The pages, tables, quantities and cells that show it, named as in findings.csv.

  - name: claim_checks
    description: One row per statement in claims.csv, beside the figure that the answers give.
    config:
      meta:
        export:
          file: claims
          title: Stated figures against the answers
          needs: claims.csv
          note: A figure holds if the value rounds to it. A change may be as small as a last digit.
          order_by: [claim_order]
          columns:
            - {header: "Claim", cell: "{claim_id}"}
            - {header: "Section", cell: "{section}"}
            - {header: "Statement", cell: "{statement}"}
            - {header: "Stated", cell: "{stated}"}
            - {header: "Published", cell: "{published}", only_if_known: true}
            - {header: "Corrected", cell: "{corrected}", only_if_known: true}
            - {header: "Found", cell: "{found}"}
            - {header: "Verdict", cell: "{claim_verdict}"}
    columns:
      - name: claim_id
        description: The claim's id in claims.csv.
      - name: claim_order
        description: The claim's position in claims.csv.
      - name: section
        description: Where the claim is made; null if not stated.
      - name: statement
        description: The claim, in words; null if not stated.
      - name: stated
        description: The value that is claimed, as text.
      - name: found
        description: The fact in the mart facts, printed like the stated value; null if there is none.
      - name: published
        description: >-
          In the paper's study, the fact by the paper's method, from the numbers as they were
          recorded. Null in any other study.
      - name: corrected
        description: The same, from the numbers as they are read again from the text.
      - name: claim_verdict
        description: >-
          Whether the claim holds, differs, or names no such fact. For the paper's own claims, it
          says in which of the two readings the claim holds.
      - name: reason
        description: Why the claim does not hold, from claims.csv; null if none is given.
      - name: evidence
        description: The tables, quantities and cells that show it, from claims.csv; may be null.
      - name: is_decisive
        description: Whether a conclusion changes if the claim does not hold, from claims.csv.
