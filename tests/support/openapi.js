// Checks requests and replies against api/openapi.yaml.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import { root } from './files.js';

const source = readFileSync(join(root, 'api/openapi.yaml'), 'utf8');
export const document = parse(source, { maxAliasCount: -1 });

/** Each operation of the document, with its `method`, `path` and the `pattern` of its URLs. */
export const operations = Object.entries(document.paths).flatMap(([path, item]) =>
  ['get', 'post', 'delete']
    .filter((method) => item[method])
    .map((method) => ({
      ...item[method],
      method: method.toUpperCase(),
      path,
      pattern: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`),
    })),
);

export function findOperation(method, route) {
  return operations.find((each) => each.method === method && each.pattern.test(route));
}

/** The ids of the operations that have given this process a 2xx reply. */
export const reached = new Set();

const ajv = new Ajv({
  strict: false,
  validateFormats: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});
// The document leaves replies open to later fields. Here a field it does not name is drift.
const close = (_key, node) => (node?.properties ? { additionalProperties: false, ...node } : node);
ajv.addSchema(JSON.parse(JSON.stringify({ components: document.components }, close)), 'api');
const validators = new Map();

/** What a `$ref` points at, or the object itself. */
export function resolve(object) {
  if (!object.$ref) return object;
  const names = object.$ref.split('/').slice(1);
  return names.reduce((node, name) => node[name], document);
}

function check(schema, value, what) {
  const text = JSON.stringify(schema);
  if (!validators.has(text)) {
    validators.set(text, ajv.compile(JSON.parse(text.replaceAll('"#/', '"api#/'))));
  }
  const validate = validators.get(text);
  if (validate(value)) return;
  const errors = validate.errors
    .filter((error) => error.keyword !== 'const')
    .map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
  const shown = JSON.stringify(value)?.slice(0, 1500);
  assert.fail(
    `${what} departs from api/openapi.yaml:\n${errors.slice(0, 12).join('\n')}\n${shown}`,
  );
}

/** Fails unless `value` fits the named schema of the document's components. */
export function checkSchema(name, value) {
  check({ $ref: `#/components/schemas/${name}` }, value, name);
}

function checkResponse(response, { status, headers, body, text }, what, isHead) {
  for (const [name, reference] of Object.entries(response.headers ?? {})) {
    const header = resolve(reference);
    const value = headers[name.toLowerCase()];
    if (header.required || value !== undefined) check(header.schema, value, `${name} of ${what}`);
  }
  if (!response.content) return assert.equal(text, '', `${what} should have no body`);
  const type = headers['content-type']?.split(';')[0];
  assert.ok(response.content[type], `${what} has the undocumented type ${type}`);
  if (isHead) return;
  check(response.content[type].schema, body ?? text, what);
  if (status >= 400) assert.equal(body.status, status, `the status in ${what}`);
  else if (headers.etag && body?.version !== undefined) {
    assert.equal(headers.etag, `"${body.version}"`, `the ETag of ${what}`);
  }
}

/**
 * Fails unless the document describes this reply: its status, headers, type and body. A request
 * body that the daemon accepted must fit the document too.
 */
export function checkReply({ method, path, body }, reply) {
  const what = `${method} ${path.slice(0, 200)} (${reply.status})`;
  const isHead = method === 'HEAD';
  const [route] = path.split('?');
  const operation = findOperation(isHead ? 'GET' : method, route);
  if (!operation) {
    if (reply.status >= 400) {
      checkResponse(document.components.responses.Problem, reply, what, isHead);
    } else {
      const isAsset = !route.startsWith('/v1');
      assert.ok(method === 'OPTIONS' || isAsset, `${what} is not in api/openapi.yaml`);
    }
    return;
  }
  const { responses, requestBody, operationId } = operation;
  const response = responses[reply.status] ?? responses[`${String(reply.status)[0]}XX`];
  assert.ok(response, `${what} has an undocumented status: ${reply.text.slice(0, 500)}`);
  checkResponse(resolve(response), reply, what, isHead);
  if (reply.status >= 300) return;
  reached.add(operationId);
  if (body !== undefined && requestBody) {
    check(requestBody.content['application/json'].schema, body, `the accepted body of ${what}`);
  }
}
