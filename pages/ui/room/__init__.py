"""The live room on every page: the host's panel, the member's bar, and what lessons use of the room."""
