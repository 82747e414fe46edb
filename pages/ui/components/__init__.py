"""Custom components. Each keeps its Python, JavaScript and CSS files together."""
