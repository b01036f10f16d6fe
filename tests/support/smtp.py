"""A real SMTP server on loopback, which keeps the messages that it receives."""

import email
import email.policy
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.support.server import find_free_port
from tests.support.waiting import wait_until


class Mailbox:
    def __init__(self):
        self.messages = []
        # SMTP replies by address, for MAIL FROM and RCPT TO.
        self.rejections = {}
        self._port = find_free_port()
        self.url = f"smtp://127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        # A controller cannot be started twice.
        self._controller = Controller(self, hostname="127.0.0.1", port=self._port)
        self._controller.start()

    def stop(self):
        self._controller.stop()

    @contextmanager
    def simulate_outage(self):
        self.stop()
        yield
        self.start()

    def wait_for_message(self, address, subject):
        """Return the plain text of the last message to `address` whose subject has `subject`."""

        def find_messages():
            return [
                message
                for message in self.messages
                if message["To"] == address and subject in message["Subject"]
            ]

        return wait_until(find_messages)[-1].get_body("plain").get_content()

    # aiosmtpd finds its hooks by these names.

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.rejections:
            return self.rejections[address]
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.rejections:
            return self.rejections[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.messages.append(message)
        return "250 OK"
