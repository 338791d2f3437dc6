import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { END_TURN } from '../support/actions.js';
import { useDaemon } from '../support/daemon.js';
import { example, root } from '../support/files.js';
import { head, metric, open, wideSetup } from './wire.js';

const daemon = await useDaemon(test, { store: 'memory' });
const battle = await daemon.create(example('skirmish'));

test('a 404 says whether the route or the battle is missing', async () => {
  for (const [path, code] of [
    ['/v2/battles', 'route_not_found'],
    [`${battle.path}/nothing`, 'route_not_found'],
    [`${battle.path}/units/hero`, 'route_not_found'],
    ['/../Makefile', 'route_not_found'],
    [`/v1/battles/${'0'.repeat(32)}/order`, 'battle_not_found'],
    [`${battle.path}0/order`, 'battle_not_found'],
    ['/v1/battles/x/events', 'battle_not_found'],
  ]) {
    assert.equal((await daemon.get(path, { status: 404 })).body.code, code, path);
  }
});

test("405 and OPTIONS list a path's methods", async () => {
  for (const [path, allow] of [
    ['/v1/battles', 'GET, HEAD, POST, OPTIONS'],
    [battle.path, 'GET, HEAD, DELETE, OPTIONS'],
    [`${battle.path}/actions`, 'POST, OPTIONS'],
    [`${battle.path}/units/hero/range`, 'GET, HEAD, OPTIONS'],
    ['/openapi.yaml', 'GET, HEAD, OPTIONS'],
  ]) {
    assert.equal((await daemon.request('PUT', path, { status: 405 })).headers.allow, allow);
    assert.equal((await daemon.request('OPTIONS', path, { status: 204 })).headers.allow, allow);
  }
  await daemon.request('OPTIONS', '/nowhere', { status: 404 });
});

test('?pretty indents replies and problems, whichever thread makes them', async () => {
  for (const path of [battle.path, `${battle.path}/export`, '/v1/battles', '/healthz', '/no']) {
    const [plain, pretty] = [await daemon.get(path), await daemon.get(`${path}?pretty`)];
    assert.deepEqual(pretty.body, plain.body);
    assert.match(plain.text, /^.*\}\n$/, path);
    assert.ok(pretty.text.endsWith('}\n'), path);
  }
  assert.equal(await battle.read('board?pretty'), await battle.read('board'));
});

test('routes with no parameters refuse one by name', async () => {
  for (const path of ['/healthz', '/metrics', `${battle.path}/tokens`, `${battle.path}/events`]) {
    assert.equal((await daemon.get(`${path}?x=1`, { status: 422 })).body.parameter, 'x');
  }
});

test('a reply about a battle has its version as the ETag, and is never cached', async () => {
  const { version } = await battle.act(END_TURN);
  const { headers } = await daemon.get(`${battle.path}/board`);
  assert.equal(headers.etag, `"${version}"`);
  assert.equal(headers['cache-control'], 'no-store');
  assert.equal(headers['x-content-type-options'], 'nosniff');
});

test('work too large for an HTTP thread is done elsewhere, not refused', async () => {
  const wide = await daemon.create(wideSetup(200));
  assert.equal((await wide.read('units/near/plan')).reason, 'no_route');
  assert.equal((await wide.act({ type: 'auto' })).version, 1);
});

test('an embedded file is served exactly, with a validator and a strict policy', async () => {
  const { text, headers } = await daemon.get('/openapi.yaml?v=2', { status: 200 });
  assert.equal(text, readFileSync(join(root, 'api/openapi.yaml'), 'utf8'));
  assert.match(headers['content-security-policy'], /^default-src 'none'; script-src 'self';/);
  assert.equal(headers['cache-control'], 'no-cache');
  const ask = (tag) => ({ check: false, headers: { 'If-None-Match': tag } });
  await daemon.get('/openapi.yaml', { ...ask(`"other", W/${headers.etag}`), status: 304 });
  await daemon.get('/openapi.yaml', { ...ask('"other"'), status: 200 });
});

test('/metrics counts requests on all threads, by route and status', async (t) => {
  const own = await useDaemon(t, { store: 'memory', args: ['--threads', '3'] });
  const counted = await own.create(example('skirmish'));
  await Promise.all(Array.from({ length: 12 }, () => counted.read('order')));
  await own.get(`${counted.path}/order?n=0`, { status: 422 });
  await own.get('/a"b', { status: 404 });
  await counted.act(END_TURN);
  for (const [name, value] of Object.entries({
    'requests_total{route="order",status="200"}': 12,
    'requests_total{route="order",status="422"}': 1,
    'requests_total{route="none",status="404"}': 1,
    'request_seconds_count{route="order"}': 13,
    'request_seconds_bucket{route="order",le="+Inf"}': 13,
    battles: 1,
    writes_total: 2,
    commit_seconds_count: 2,
    store_up: 1,
  })) {
    assert.equal(await metric(own, name), value, name);
  }

  const { text } = await own.get('/metrics');
  const types = new Set([...text.matchAll(/^# TYPE (\w+) /gm)].map((match) => match[1]));
  let below = 0;
  for (const line of text.split('\n').filter((each) => each && !each.startsWith('#'))) {
    const [, name, value] = /^(\w+)(?:\{\w+="[^"]+"(?:,\w+="[^"]+")?\})? ([\d.e+-]+)$/.exec(line);
    assert.ok(types.has(name.replace(/_(bucket|sum|count)$/, '')), line);
    if (name.endsWith('_bucket')) assert.ok(Number(value) >= below, line);
    below = name.endsWith('_bucket') ? Number(value) : 0;
  }
});

test('the access log has a plain line for each request, and is off by default', async (t) => {
  const logged = await useDaemon(t, { store: 'memory', args: ['--access-log'] });
  await logged.get('/healthz?pretty=false');
  await (
    await open(logged, head('GET /\x1b[2Jé', 'Connection: close'))
  ).closed;
  await logged.stop();
  const lines = logged.output.stderr.split('\n').filter((line) => !line.startsWith('hexturn:'));
  const start = String.raw`^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z 127\.0\.0\.1 GET`;
  const matching = (rest) => lines.filter((line) => new RegExp(`${start} ${rest}$`).test(line));
  assert.equal(matching(String.raw`/healthz 200 16 \d+\.\d{3}`).length, 1);
  assert.equal(matching(String.raw`/%1B\[2J%C3%A9 404 .*`).length, 1);
  assert.equal(lines.length, 3);
  assert.doesNotMatch(daemon.output.stderr, /GET/);
});
