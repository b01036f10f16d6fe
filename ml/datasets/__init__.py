"""Readers for gait data sets. Every record has a subject ID, so that splits can be subject-wise."""
