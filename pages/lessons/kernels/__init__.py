"""The lesson 'Kernels and SVMs'."""
