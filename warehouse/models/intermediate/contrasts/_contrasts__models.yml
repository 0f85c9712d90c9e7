models:
  - name: int_conventions_audited
    description: One row per reading, arm and model asked in both capital-gains conventions.
