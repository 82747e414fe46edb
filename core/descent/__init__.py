"""Gradient descent: minimize a loss by repeated steps against its gradient."""
