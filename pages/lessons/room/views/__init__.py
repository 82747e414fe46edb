"""The room's page for a member and for the host."""
