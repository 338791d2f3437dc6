import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

/** The size of a test under `make test`, or under `make soak`. */
export const sized = (short, long) => (process.env.HEXTURN_SOAK ? long : short);

/** Waits until `probe` gives something, as it is bound to, and gives that. The limit ends a hang. */
export async function until(probe, what = String(probe)) {
  for (const deadline = Date.now() + sized(120_000, 600_000); ; await sleep(20)) {
    const found = await probe();
    if (found) return found;
    assert.ok(Date.now() < deadline, `waited in vain for ${what}`);
  }
}
