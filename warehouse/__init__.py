"""The study folder, the dbt project that analyses it, and the exporter."""

import sys

from warehouse.moved import Forwarder

sys.meta_path.insert(0, Forwarder())
