"""The lesson 'What is machine learning?'."""
