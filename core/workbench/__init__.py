"""The seven steps of a project, on any table."""
