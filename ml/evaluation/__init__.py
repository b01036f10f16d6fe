"""Evaluation of the gait type classifier and of the measures, with shared metrics and tables."""
