"""A no-op gettext marker, since `ml` may not import Django."""


def _(text: str) -> str:
    """Mark `text` for extraction, and return it unchanged. The portal translates it on display."""
    return text
