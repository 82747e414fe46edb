"""Per-session state, caches and process configuration. Nothing here renders a widget."""
