// The debug view's list of requests, newest first.

import { toCurl } from '../../js/src/index.js';
import { copyButton } from './clipboard.js';
import { byId, create } from './dom.js';

const REQUESTS_KEPT = 100;

/** @param {import('../../js/src/index.js').RequestRecord} request */
export function listRequest(request) {
  const { method, url, status, duration } = request;
  const { pathname, search } = new URL(url);
  const route = pathname.replace(/^.*?\/v1\/battles\/[^/]+/, '…/{id}') + search;
  const list = byId('requests');
  list.prepend(
    create(
      'li',
      { className: status >= 200 && status < 300 ? '' : 'failed' },
      create('code', { title: url }, create('b', {}, method), ` ${route}`),
      create('small', {}, `${status || 'no reply'} · ${duration.toFixed(1)} ms`),
      copyButton('Copy as curl', () => toCurl(request)),
    ),
  );
  list.children[REQUESTS_KEPT]?.remove();
}
