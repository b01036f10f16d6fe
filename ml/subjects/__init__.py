"""Person re-identification across pose tracks, and selection of the patient."""
