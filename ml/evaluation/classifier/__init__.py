"""Evaluate a gait type classifier on held-out subjects, for a model card or a comparison."""
