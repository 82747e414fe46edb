"""A lesson that a teacher builds from screens: its link format, its slideshow and her draft."""
