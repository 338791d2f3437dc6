// Reads server-sent events for tests.
import assert from 'node:assert/strict';
import { checkSchema } from './openapi.js';

async function* blocksOf(response) {
  let rest = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const blocks = (rest + chunk).split('\n\n');
    rest = blocks.pop();
    yield* blocks;
  }
}

function parseBlock(block) {
  const fields = {};
  for (const line of block.split('\n')) {
    const [, name, value] = /^([^:]*):? ?(.*)$/s.exec(line);
    fields[name || 'comment'] = value;
  }
  return fields;
}

/** Nothing is read from `response` until asked for, so a test can also be a slow reader. */
export function readMessages(response) {
  const blocks = blocksOf(response);

  /** The fields of the next block, heartbeats (`{comment}`) included; null at the end. */
  async function nextBlock() {
    const { done, value } = await blocks.next();
    return done ? null : parseBlock(value);
  }

  /** The next message as `{id, data, entry}`, checked against the document; null at the end. */
  async function next() {
    for (let block; (block = await nextBlock());) {
      if (block.data === undefined) continue;
      const entry = JSON.parse(block.data);
      checkSchema('Entry', entry);
      assert.equal(block.id, String(entry.version), "a message's id is its version");
      return { ...block, entry };
    }
    return null;
  }

  /** The next `count` entries. */
  async function take(count) {
    const entries = [];
    while (entries.length < count) {
      const message = await next();
      assert.ok(message, `the stream ended after ${entries.length} of ${count} messages`);
      entries.push(message.entry);
    }
    return entries;
  }

  return { nextBlock, next, take, close: () => response.destroy() };
}
