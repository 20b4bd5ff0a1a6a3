// The "full" page waits for room.

const ASK_EVERY_MS = 5000;

setInterval(async () => (await fetch(location.href).catch(() => null))?.ok && location.reload(), ASK_EVERY_MS);
