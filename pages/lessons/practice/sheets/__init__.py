"""Self-contained documents: printable HTML, and Moodle XML. This package does not use Streamlit."""
