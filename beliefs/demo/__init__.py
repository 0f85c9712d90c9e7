"""Makes a synthetic study, which needs no key and no network."""
