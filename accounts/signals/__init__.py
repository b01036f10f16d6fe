"""The signals that this app sends, and the receivers that it connects."""
