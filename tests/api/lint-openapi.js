// Lints api/openapi.yaml with Redocly's strict rules. The library, unlike the command, sends nothing.
import { createConfig, formatProblems, getTotals, lint } from '@redocly/openapi-core';

const config = await createConfig({
  extends: ['recommended-strict'],
  rules: {
    'no-invalid-parameter-examples': 'error',
    'operation-tag-defined': 'error',
    // The server runs on the user's own machine, and the project names no licence.
    'no-server-example.com': 'off',
    'info-license': 'off',
  },
});
const problems = await lint({ ref: 'api/openapi.yaml', config });
formatProblems(problems, { totals: getTotals(problems) });
process.exitCode = problems.length ? 1 : 0;
