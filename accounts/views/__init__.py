"""Views for account settings, patients' details and care teams."""
