"""One entry script for each page. Streamlit lists every file here as a page, so other code is in packages."""
