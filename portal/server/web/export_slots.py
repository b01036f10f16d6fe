"""Limit concurrent streamed exports, each of which holds a thread and a database connection."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

MAX_EXPORTS = 8
MAX_EXPORTS_PER_USER = 3
WAIT_TIMEOUT_S = 30.0


class ExportSlots:
    def __init__(self) -> None:
        self._total = asyncio.Semaphore(MAX_EXPORTS)
        self._per_user: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def acquire(self, user_id: Hashable) -> AsyncIterator[bool]:
        """Yield whether `user_id` obtained a slot within `WAIT_TIMEOUT_S`."""
        user_slots = self._per_user.setdefault(user_id, asyncio.Semaphore(MAX_EXPORTS_PER_USER))
        async with AsyncExitStack() as stack:
            is_acquired = True
            try:
                async with asyncio.timeout(WAIT_TIMEOUT_S):
                    await stack.enter_async_context(user_slots)
                    await stack.enter_async_context(self._total)
            except TimeoutError:
                is_acquired = False
            yield is_acquired
