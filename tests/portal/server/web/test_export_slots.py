import asyncio

from portal.server.web import export_slots


def test_export_slots_limit_each_user_and_the_total(monkeypatch):
    monkeypatch.setattr(export_slots, "WAIT_TIMEOUT_S", 0.01)

    async def acquire_slots(user_ids):
        slots = export_slots.ExportSlots()
        contexts = [slots.acquire(user_id) for user_id in user_ids]
        results = [await context.__aenter__() for context in contexts]
        for context in contexts:
            await context.__aexit__(None, None, None)
        async with slots.acquire(user_ids[0]) as is_acquired:
            return [*results, is_acquired]

    assert asyncio.run(acquire_slots("aaaab")) == [True, True, True, False, True, True]
    assert asyncio.run(acquire_slots("abcdefghi")) == [True] * 8 + [False, True]
