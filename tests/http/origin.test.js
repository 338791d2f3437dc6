import assert from 'node:assert/strict';
import test from 'node:test';
import { END_TURN } from '../support/actions.js';
import { useDaemon } from '../support/daemon.js';
import { example } from '../support/files.js';
import { KEY, open } from './wire.js';

const SHARED = 'access-control-allow-origin';
const daemon = await useDaemon(test, { store: 'memory' });
const battle = await daemon.create(example('skirmish'));
const from = (Origin, more) => ({ headers: { Origin }, ...more });

test('with no key, only loopback names are served', async () => {
  for (const Host of ['localhost', 'LocalHost:1', 'a.localhost:80', '127.8.9.1:5', '[::1]:8080']) {
    await daemon.get('/healthz', { headers: { Host }, status: 200 });
  }
  for (const Host of [
    'game.example',
    'localhost.game.example',
    '127.0.0.1.game.example',
    'notlocalhost',
    'localhost:80@game.example',
    '[::1].game.example',
    '[::2]',
    '128.0.0.1',
    `${'a'.repeat(300)}.example`,
  ]) {
    const { body } = await daemon.get('/healthz', { headers: { Host }, status: 403 });
    assert.equal(body.code, 'forbidden_host', Host);
  }
  assert.match(await (await open(daemon, 'GET /healthz HTTP/1.0\r\n\r\n')).closed, /^\S+ 403/);
});

test("with no key, another site's page cannot write, even with no preflight", async () => {
  for (const Origin of [
    'https://game.example',
    'http://localhost.game.example',
    'http://game.example/.localhost.x',
    'null',
    'ftp://localhost',
  ]) {
    const headers = { Origin, 'Content-Type': 'text/plain' };
    const reply = await daemon.post(`${battle.path}/actions`, END_TURN, { headers, status: 403 });
    assert.equal(reply.body.code, 'forbidden_origin');
    assert.equal(reply.headers[SHARED], undefined);
  }
  assert.equal((await battle.read()).version, 0);
});

test('a dev server on another local port can read replies, problems and streams', async () => {
  for (const origin of ['http://localhost:5173', 'https://127.0.0.1:3000', 'http://[::1]:81']) {
    const stream = await daemon.stream(`${battle.path}/events`, from(origin));
    stream.close();
    const replies = [battle.path, '/nowhere'].map((path) => daemon.get(path, from(origin)));
    for (const { headers } of [stream, ...(await Promise.all(replies))]) {
      assert.equal(headers[SHARED], origin);
      assert.equal(headers.vary, 'Origin');
      assert.match(headers['access-control-expose-headers'], /ETag, Location/);
    }
  }
});

test('a preflight needs no key, is cached, and allows what the API uses', async (t) => {
  const keyed = await useDaemon(t, { store: 'memory', key: KEY });
  const { headers } = await keyed.request('OPTIONS', '/v1/battles/x/mistyped', {
    token: null,
    status: 204,
    headers: { Origin: 'http://localhost:5173', 'Access-Control-Request-Method': 'DELETE' },
  });
  assert.equal(headers[SHARED], 'http://localhost:5173');
  assert.equal(headers['access-control-max-age'], '7200');
  assert.match(headers['access-control-allow-methods'], /POST, DELETE/);
  for (const name of ['Authorization', 'If-Match', 'Idempotency-Key', 'Last-Event-ID']) {
    assert.ok(headers['access-control-allow-headers'].includes(name), name);
  }

  await t.test('and with a key, any Host is served and Origin only decides CORS', async () => {
    const headers = { Host: 'game.example', Origin: 'https://other.example' };
    const reply = await keyed.get('/v1/battles', { headers, status: 200 });
    assert.equal(reply.headers[SHARED], undefined);
  });
});

test("--allow-origin takes the place of the loopback origins, but not the server's own", async (t) => {
  const args = ['--allow-origin', 'https://a.example/', '--allow-origin', 'https://b.example:8443'];
  const listed = await useDaemon(t, { store: 'memory', args });
  for (const origin of ['https://a.example', 'https://b.example:8443', listed.url]) {
    const { headers } = await listed.get('/healthz', from(origin, { status: 200 }));
    assert.equal(headers[SHARED], origin);
  }
  for (const origin of ['http://a.example', 'https://b.example', 'http://localhost:5173']) {
    await listed.get('/healthz', from(origin, { status: 403 }));
  }

  const env = { HEXTURN_ALLOW_ORIGIN: 'loopback, https://a.example' };
  const both = await useDaemon(t, { store: 'memory', env });
  await both.get('/healthz', from('https://a.example', { status: 200 }));
  await both.get('/healthz', from('http://localhost:5173', { status: 200 }));
  await both.get('/healthz', from('https://b.example', { status: 403 }));
});
