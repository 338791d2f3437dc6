// Usage: node fastify.js ENGINE PORT
// hexturn's range route on Fastify, with a response schema. ENGINE is the module that searches.
import { randomBytes } from 'node:crypto';
import Fastify from 'fastify';

const [engine, port] = process.argv.slice(2);
const { Battle } = await import(`./${engine}.js`);
const battles = new Map();
const app = Fastify();

const integer = { type: 'integer' };
const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});
const hex = object({ q: integer, r: integer });
const reached = { ...hex.properties, cost: integer, from: hex };
const cells = {
  type: 'array',
  items: object({ ...reached, zoc: { type: 'boolean' } }, Object.keys(reached)),
};
const range = object({ version: integer, origin: hex, cells, through: cells });

app.post('/v1/battles', (request, reply) => {
  const id = randomBytes(16).toString('hex');
  battles.set(id, { version: 0, battle: new Battle(request.body) });
  reply.code(201).send({ id });
});

// Only update_unit with `at`, which is how the benchmark moves units.
app.post('/v1/battles/:id/actions', (request, reply) => {
  const held = battles.get(request.params.id);
  for (const { unit, set } of request.body) held.battle.relocate(unit, set.at);
  reply.send({ version: ++held.version });
});

app.get(
  '/v1/battles/:id/units/:unit/range',
  { schema: { response: { 200: range } } },
  (request, reply) => {
    const held = battles.get(request.params.id);
    const unit = held?.battle.units.get(request.params.unit);
    if (!unit) return void reply.callNotFound();
    const { origin, cells } = held.battle.range(unit);
    reply.send({ version: held.version, origin, cells, through: [] });
  },
);

await app.listen({ host: '127.0.0.1', port: Number(port) });
