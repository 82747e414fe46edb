"""The lesson 'Workbench'."""
