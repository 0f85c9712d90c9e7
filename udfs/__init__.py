"""Pure numerics and parsing. Only `udfs.plugin` knows about DuckDB and dbt."""
