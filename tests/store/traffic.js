// Concurrent writers who remember what they were told, and an audit of it.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { END_TURN } from '../support/actions.js';
import { example } from '../support/files.js';
import { until } from '../support/until.js';

export const UNDO = { type: 'undo' };

export const keyed = (key, more) => ({ headers: { 'Idempotency-Key': key }, ...more });
export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));

/** Every entry after `since`. */
export async function wholeLog(node, path, since = 0) {
  const entries = [];
  while (since !== null) {
    const { body } = await node.get(`${path}/log?since=${since}`, { status: 200, check: false });
    entries.push(...body.entries);
    since = body.next;
  }
  return entries;
}

const markOf = ({ events }) => events.find(({ type }) => type === 'unit_updated')?.state.data;

/** Each write leaves a number of its own in the log, and has it as its idempotency key. */
export class Traffic {
  acknowledged = 0;
  #marks = 0;
  #unanswered = [];
  #battles = [];

  async open(node, count) {
    for (const { path } of await times(count, () => node.create(example('skirmish')))) {
      this.#battles.push({ path, told: new Map(), log: [], marks: new Set() });
    }
    return this;
  }

  #draw() {
    const mark = ++this.#marks;
    const battle = this.#battles[Math.floor(Math.random() * this.#battles.length)];
    const body = [{ type: 'update_unit', unit: 'hero', set: { data: mark, hp: 9 } }, END_TURN];
    // An undo may find nothing to take back, which is the one refusal that is in order.
    return { mark, battle, body: mark % 10 === 0 ? UNDO : body };
  }

  /** False if the node is gone or has no database: the write may or may not have been made. */
  async #send(node, write) {
    const { mark, battle, body } = write;
    const reply = await node
      .post(`${battle.path}/actions`, body, keyed(mark, { check: false }))
      .catch(() => ({ status: 503 }));
    if (reply.status === 503) {
      this.#unanswered.push(write);
      return false;
    }
    if (body === UNDO && reply.body.code === 'nothing_to_undo') return true;
    assert.equal(reply.status, 200, reply.text);
    assert(!battle.told.has(reply.body.version), 'two writes were given one version');
    if (body !== UNDO) assert.equal(markOf(reply.body), mark);
    battle.told.set(reply.body.version, reply.body);
    this.acknowledged++;
    return true;
  }

  /**
   * Starts writers on the nodes, retrying what went unanswered. Gives a function that ends them;
   * so does the end of the test, which would otherwise hang when it fails.
   */
  start(t, nodes, writers) {
    let going = true;
    t.after(() => (going = false));
    const all = times(writers, async (i) => {
      while (going) {
        const write = this.#unanswered.shift() ?? this.#draw();
        if (!(await this.#send(nodes[i % nodes.length], write))) await sleep(10);
      }
    });
    return () => ((going = false), all);
  }

  /** Waits until `count` more writes have been acknowledged. */
  async progress(count) {
    const goal = this.acknowledged + count;
    await until(() => this.acknowledged >= goal);
  }

  /** With the writers stopped: what was acknowledged is there, and nothing is there twice. */
  async audit(node) {
    for (const { path, told, log, marks } of this.#battles) {
      for (const entry of await wholeLog(node, path, log.length)) {
        assert.equal(entry.version, log.push(entry));
        if (entry.events[0].type === 'undone') continue;
        assert(!marks.has(markOf(entry)), 'a write was applied twice');
        marks.add(markOf(entry));
      }
      for (const [version, reply] of told) assert.deepEqual(log[version - 1], reply);
    }
  }

  /** Gets an answer to every write. Then each log is just the answers, and each node its sum. */
  async settle(nodes) {
    for (const write of this.#unanswered.splice(0)) assert(await this.#send(nodes[0], write));
    await this.audit(nodes[0]);
    for (const { path, told, log } of this.#battles) {
      assert.equal(log.length, told.size);
      const { text } = await nodes[0].get(`${path}/export`, { status: 200, check: false });
      const replayed = await (await nodes[0].create(text)).read();
      for (const node of nodes) {
        assert.deepEqual({ ...(await node.get(path)).body, id: replayed.id }, replayed);
      }
    }
  }
}
