"""Slow the guessing of join codes, without locking out a hall that shares one address."""

import asyncio
import ipaddress
from collections import Counter

from cachetools import TTLCache

from descent_lab.app.errors import Refusal

FREE_MISTAKES = 20
FORGOTTEN_SECONDS = 60
DELAY_PER_MISTAKE = 0.1
MAX_DELAY = 3.0
MAX_WAITING = 400  # A whole hall at once.


def network_of(host: str) -> str:
    """One IPv6 user has a whole /64 to pick addresses from."""
    try:
        return str(ipaddress.ip_network(f"{host}/64", strict=False)) if ":" in host else host
    except ValueError:
        return host


class Guesses:
    """Right codes wait as long as wrong ones, or a quick answer would give them away. None is refused for long."""

    def __init__(self) -> None:
        self._mistakes: TTLCache[str, int] = TTLCache(100_000, FORGOTTEN_SECONDS)
        self._waiting: Counter[str] = Counter()

    async def wait_turn(self, host: str) -> None:
        network = network_of(host)
        if (excess := self._mistakes.get(network, 0) - FREE_MISTAKES) <= 0:
            return
        if self._waiting[network] >= MAX_WAITING:
            raise Refusal(
                429, "code", "Many wrong codes are coming from your network. Try again in a moment."
            )
        self._waiting[network] += 1
        try:
            await asyncio.sleep(min(MAX_DELAY, excess * DELAY_PER_MISTAKE))
        finally:
            self._waiting -= Counter([network])

    def note_mistake(self, host: str) -> None:
        network = network_of(host)
        self._mistakes[network] = self._mistakes.get(network, 0) + 1
