"""Users, patients, care teams, consent, the audit trail and outgoing mail."""
