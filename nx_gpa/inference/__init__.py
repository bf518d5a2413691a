"""A sampler and diagnostics that know no model."""
