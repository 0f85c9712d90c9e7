# dbt runs in the study's folder. The file's storage settings are in warehouse/database.py.
beliefs:
  target: study
  outputs:
    study:
      type: duckdb
      path: beliefs.duckdb
      threads: 1
      disable_transactions: true  # each dbt model is one statement, and so atomic already
      plugins:
        - {module: ingest.plugin, alias: raw}
        - {module: udfs.plugin, alias: udfs}
        - {module: warehouse.plugin, alias: study}
