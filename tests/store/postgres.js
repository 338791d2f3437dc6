// A throw-away PostgreSQL server, gone when this process exits.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, tempDir } from '../support/files.js';
import { run } from '../support/shell.js';

const SCRIPT = join(root, 'tests/store/postgres.sh');

export async function startPostgres(settings = ['fsync=off']) {
  const dir = tempDir();
  process.prependListener('exit', () => execFileSync(SCRIPT, ['stop', dir, 'immediate']));
  const start = () => run(SCRIPT, ['start', dir, ...settings]);
  const url = (await start()).trim();
  const sql = (text, at = url) => run('psql', ['-XAtq', '-v', 'ON_ERROR_STOP=1', '-c', text, at]);
  let databases = 0;

  return {
    start,
    /** Ends it as a crash would. */
    crash: () => run(SCRIPT, ['stop', dir, 'immediate']),
    sql,
    /** The ids of the server's processes. */
    processes() {
      const [parent] = readFileSync(join(dir, 'data/postmaster.pid'), 'utf8').split('\n');
      const children = readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8');
      return `${parent} ${children}`.trim().split(' ');
    },
    /** The URL of a new, empty database. */
    async newDatabase(options = '') {
      const name = `d${++databases}`;
      await sql(`CREATE DATABASE ${name} ${options}`);
      return url.replace('/postgres?', `/${name}?`);
    },
  };
}
