"""Posteriors, and two ways to reach them, by MCMC and by Laplace's method. None knows a model."""
