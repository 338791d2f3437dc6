// docs/nginx.conf in front of two nodes, with only its addresses and file names changed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import test from 'node:test';
import { END_TURN } from '../support/actions.js';
import { launch, useDaemon } from '../support/daemon.js';
import { example, root, tempDir } from '../support/files.js';
import { connect } from '../support/request.js';
import { until } from '../support/until.js';
import { startPostgres } from './postgres.js';
import { keyed, times } from './traffic.js';

const key = 'a-key-of-twenty-letters';
const store = await (await startPostgres()).newDatabase();
const nodes = await times(2, () => useDaemon(test, { store, key, args: ['--access-log'] }));

function configure(dir, socket) {
  let site = readFileSync(join(root, 'docs/nginx.conf'), 'utf8');
  for (const [from, to] of [
    ['10.0.0.11:8080', `127.0.0.1:${nodes[0].port}`],
    ['10.0.0.12:8080', `127.0.0.1:${nodes[1].port}`],
    ['listen 443', `listen unix:${socket}`],
    ['/etc/ssl/hexturn', dir],
  ]) {
    assert(site.includes(from), from);
    site = site.replaceAll(from, to);
  }
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log off; ${temporary.map((kind) => `${kind}_temp_path .;`).join(' ')}\n${site}}`,
  );
}

async function startNginx() {
  const dir = tempDir();
  const certificate = `req -x509 -newkey ed25519 -nodes -subj /CN=hexturn.example
    -keyout privkey.pem -out fullchain.pem`;
  execFileSync('openssl', certificate.split(/\s+/), { cwd: dir, stdio: 'pipe' });
  const socketPath = join(dir, 'socket');
  configure(dir, socketPath);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = launch(['-p', dir, '-c', 'nginx.conf', '-e', 'stderr'], { binary: 'nginx', env });
  test.after(() => (nginx.child.kill(), nginx.exited));

  const ca = readFileSync(join(dir, 'fullchain.pem'));
  const agent = new https.Agent({ ca, socketPath, keepAlive: true });
  const front = connect('https://hexturn.example', { agent, token: key });
  await until(() => {
    assert.equal(nginx.child.exitCode, null, nginx.output.stderr);
    return front.get('/healthz').catch(() => false);
  });
  return front;
}

const front = await startNginx();
const battles = await times(32, () => front.create(example('skirmish')));
const serversOf = ({ id }) => nodes.filter(({ output }) => output.stderr.includes(id));

test('each battle keeps to one node, and both nodes are used', async () => {
  for (const battle of battles) {
    await Promise.all([battle.act(END_TURN), battle.read(), battle.read('order?n=3')]);
    await until(() => serversOf(battle).length);
  }
  for (const battle of battles) assert.equal(serversOf(battle).length, 1);
  assert.equal(new Set(battles.flatMap(serversOf)).size, 2);
});

test('a stream is not held back', async () => {
  const stream = await front.stream(`${battles[0].path}/events`);
  const entry = await battles[0].act(END_TURN);
  assert.deepEqual(await stream.take(1), [entry]);
  stream.close();
});

test('a large setup passes, and so does a slash in a unit id', async () => {
  const setup = example('skirmish');
  setup.units[0].id = 'a/b';
  const battle = await front.create(JSON.stringify(setup) + ' '.repeat(15 << 20));
  await battle.read('units/a%2Fb/range');
});

test('when a node dies, the other takes its battles', async () => {
  await nodes[0].kill();
  for (const battle of battles.slice(1)) {
    assert.equal((await battle.act(END_TURN, keyed('k'))).version, 2);
  }
});
