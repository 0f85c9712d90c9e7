models:
  - name: study
    description: One row per study, saying what this build was made from.
    columns:
      - name: title
        description: The study's title.
      - name: is_synthetic
        description: Whether the answers are simulated.
      - name: n_models
        description: The number of respondents that have been asked, benchmarks included.
      - name: n_quantities
        description: The number of quantities that have been asked about.
      - name: fingerprint
        description: >-
          A hash of the raw lines and the registries. Equal inputs give equal fingerprints.
      - name: n_slips
        description: >-
          The number of runs that are left out as slips: a code for no answer, or another unit.
      - name: is_paper
        description: Whether this is the study of Ghenis (2026), whose tables have numbers.
      - name: has_paper_tables
        description: Whether the paper's tier is built, with its method and its 27 tables.
      - name: lead_arm
        description: The arm that a table is about, unless the table compares arms.
      - name: lead_round
        description: That arm's round, which is the latest with answers; null without rounds.

  - name: panel_models
    description: One row per registered model that is not excluded, with its present settings.
    columns:
      - name: country
        description: The country of the model's lab; null if not stated.
      - name: is_frontier
        description: Whether the registry marks the model as its lab's best.
      - name: predecessor_id
        description: The model that this one succeeds; null if none.
      - name: litellm_model
        description: >-
          The provider and model as LiteLLM names them; null if answers are only imported.
      - name: mechanism
        description: >-
          How structured output is asked for: json_schema, function_call or json_object.
      - name: max_tokens
        description: The completion budget of one answer, in tokens.
      - name: temperature
        description: The sampling temperature; null if none is sent.
      - name: reasoning_effort
        description: The reasoning effort; null if none is sent.
      - name: samples_per_request
        description: The most answers that one request asks for.
      - name: runs
        description: The answers planned for each cell of this model; null for the study's number.
      - name: training_cutoff
        description: The last day of the model's training data; null if not stated.
      - name: request_options
        description: Further settings that are sent to the provider, as JSON; null if none.

  - name: panel_quantities
    description: One row per registered quantity that is not excluded.
    columns:
      - name: definition
        description: What the quantity is; null if its answers are only imported.
      - name: interpretation
        description: Which reading of the quantity is meant; null if not stated.
      - name: population
        description: Whom or where the quantity is about; null if not stated.
      - name: unit
        description: The quantity's unit; null if not stated.
      - name: set_ids
        description: The sets that the registry puts the quantity in.
      - name: has_sign_clarifier
        description: Whether prompts spell out what each sign means.
      - name: true_value_source
        description: Where the known answer is from; null if not stated.
      - name: scale
        description: >-
          The working scale, on which answers are pooled and scored: linear, log, logit or count.
      - name: resolved_on
        description: From when the true value could be known, in UTC; null if not stated.
      - name: family
        description: The group of near-duplicates that counts as one quantity; null if none.
      - name: yardstick
        description: >-
          The median width of the 90% intervals that were given in the quantity's first round,
          before it resolved, on the working scale. Dividing by it takes the unit out of a result.
          For points, it is the 90% range of all those in the same unit, or 1 off the linear scale.
        config: {meta: {unit: working scale}}
      - name: options
        description: The options of an ordered question or a choice; null for any other.
      - name: frame
        description: The working scale with its bounds and floors, as in runs.belief; null for an event.

  - name: arm_factors
    description: >-
      One row per arm and factor, giving the arm's level. Besides those of factors.csv, there are
      the factor round, and the factor arm for each arm that is not generated.
    columns:
      - name: base_arm
        description: The arm's name without its round.
      - name: settings
        description: What the level changes in the asking, such as its system_message; null for a round.
      - name: notes
        description: The level's notes in the study's files; null if none.
