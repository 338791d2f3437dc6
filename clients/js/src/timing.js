// Waiting, and giving up on waiting.

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

/**
 * Waits before another try: longer after each failure, and unevenly, so that clients cut off
 * together do not come back together. Ends early if `signal` aborts.
 * @param {number} failures
 * @param {AbortSignal | undefined} signal
 * @param {number} [leastMs] what the server asked for
 * @returns {Promise<void>}
 */
export function backOff(failures, signal, leastMs = 0) {
  const usual = FIRST_PAUSE_MS * 2 ** (failures - 1);
  const ms = Math.max(leastMs, Math.min(usual, LONGEST_PAUSE_MS) * (0.75 + Math.random() / 2));
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', done);
  });
}

/** The life of one connection: it ends with the caller's signal, a deadline, or `close`. */
export class Attempt {
  #controller = new AbortController();
  #caller;
  #abort = () => this.#controller.abort();

  /** @param {AbortSignal | undefined} caller */
  constructor(caller) {
    caller?.throwIfAborted();
    caller?.addEventListener('abort', this.#abort);
    this.#caller = caller;
    this.signal = this.#controller.signal;
  }

  /**
   * Awaits work that obeys `signal`, and aborts it after `ms`.
   * @template T
   * @param {number} ms
   * @param {Promise<T>} work
   */
  async within(ms, work) {
    const expire = () => this.#controller.abort(new Error(`nothing came for ${ms} ms`));
    const timer = Number.isFinite(ms) ? setTimeout(expire, ms) : undefined;
    try {
      return await work;
    } finally {
      clearTimeout(timer);
    }
  }

  close() {
    this.#caller?.removeEventListener('abort', this.#abort);
    this.#abort();
  }
}
