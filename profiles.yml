# dbt runs in the study's folder. The file's storage settings are in warehouse/database.py.
beliefs:
  target: study
  outputs:
    study:
      type: duckdb
      path: beliefs.duckdb
      threads: 1
      plugins:
        - {module: ingest.plugin, alias: raw}
        - {module: udfs.plugin, alias: udfs}
        - {module: warehouse.plugin, alias: exports}
