"""Forms for patients and account settings, and conflict handling for any form."""
