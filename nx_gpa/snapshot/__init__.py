"""Bayesian fits to degree counts."""
