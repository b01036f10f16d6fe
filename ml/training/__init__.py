"""Pretraining, fine-tuning and calibration of the gait type classifier, and the reference norms."""
