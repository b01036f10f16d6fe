"""Delete messages from the files that Django's file backend writes."""

from collections.abc import Collection
from email import message_from_bytes, policy
from pathlib import Path

from django.conf import settings

# The backend appends this after each message, and can put several messages in one file.
_SEPARATOR = b"\n" + b"-" * 79 + b"\n"


def delete_stored_mail(*, addresses: Collection[str] = (), identifiers: Collection[str]) -> None:
    """Delete each message sent to one of `addresses`, or whose link or ID has an identifier."""
    for path in Path(settings.MAIL_DIRECTORY).glob("*.log"):
        messages = path.read_bytes().removesuffix(_SEPARATOR).split(_SEPARATOR)
        remaining = [data for data in messages if not _is_selected(data, addresses, identifiers)]
        if not remaining:
            path.unlink(missing_ok=True)
        elif remaining != messages:
            path.write_bytes(_SEPARATOR.join([*remaining, b""]))


def _is_selected(data: bytes, addresses: Collection[str], identifiers: Collection[str]) -> bool:
    message = message_from_bytes(data, policy=policy.default)
    if message["To"] in addresses:
        return True
    body = message.get_body(("plain",))
    text = f"{message['Message-ID']} {body.get_content() if body else ''}"
    return any(identifier in text for identifier in identifiers)
