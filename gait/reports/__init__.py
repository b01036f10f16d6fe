"""PDF reports, CSV and FHIR exports, and the archive of a patient's record."""
