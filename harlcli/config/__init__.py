"""From YAML and overrides to validated settings."""
