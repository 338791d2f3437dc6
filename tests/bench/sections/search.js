// Ranges and plans in process, against Boost.Graph and the nested search.
import { jsonFile, median, ROUNDS, runNative } from '../measure.js';
import { generatedMap, withVaults } from '../scenes.js';

const PEERS = {
  dijkstra: 'Boost Dijkstra',
  astar: 'Boost A*',
  plain: 'Boost A*, ties unbroken',
  flood: 'Boost Dijkstra flood',
  nested: 'nested search',
};
const FEW = 6;
const PROFILE_ROUNDS = 200;

// `size` 'real' stands for the real maps.
const SCENES = [
  ...['9x5', 32, 128, 512].flatMap((size) => [
    { size, ground: 'uniform' },
    { size, ground: 'mixed' },
  ]),
  { size: 128, ground: 'mixed', move: 2 },
  { size: 128, ground: 'mixed', move: 8 },
  { size: 128, ground: 'uniform', units: 400 },
  { size: 128, ground: 'mixed', units: 400 },
  { size: 'real' },
];

function queriesFor(work, maps) {
  const cells = maps.reduce((sum, { rows }) => sum + rows.length * rows[0].length, 0);
  return Math.ceil(work === 'range' ? 20000 / maps.length : Math.max(8, 400000 / cells));
}

// Gives, for each map, the program's report with each list of rounds reduced to its median.
function race({ work, peer, goals = 'far', move = 5, units = FEW }, maps, { perf }) {
  const [rival, rounds] = perf ? ['none', PROFILE_ROUNDS] : [peer, ROUNDS];
  const args = [work, goals, rival, move, units, queriesFor(work, maps), rounds];
  return runNative('search', [...args, ...maps.map(jsonFile)], { perf }).map((report) => ({
    ...report,
    ours: median(report.ours),
    theirs: median(report.peer),
    cold: median(report.cold.length || perf ? report.cold : report.ours),
  }));
}

function row(prefix, scene, targets) {
  const { size, ground, move, units, goals, peer } = scene;
  const details = [move && `move ${move}`, units && `${units} units`].filter(Boolean);
  return {
    name: [prefix, size, ground, ...details].filter(Boolean).join('/').replaceAll(' ', '-'),
    run(options) {
      const generated = () => (goals ? withVaults : (map) => map)(generatedMap(size, ground));
      const source = size === 'real' ? options.real : generated();
      const reports = race(scene, source.maps ?? [source], options);
      const of = (field) => median(reports.map((report) => report[field]));
      const line = {
        label: [peer === 'flood' && `\`${scene.work}\``, source.name, ...details]
          .filter(Boolean)
          .join(', '),
        sense: 'faster',
        unit: 'µs',
        ours: of('ours'),
        peer: PEERS[peer],
        theirs: of('theirs'),
        targets: size >= 32 ? targets : [],
      };
      if (!of('tableBytes')) return [line];
      // Tables are the map's, so one kind of plan on each map shows their cost.
      const tables = scene.work === 'turns' &&
        !details.length && {
          scene: source.name,
          plans: of('plansBefore'),
          time: of('tableTime') / 1000,
          bytes: median(reports.map((report) => report.tableBytes / report.cells)),
        };
      return [{ ...line, cold: of('cold'), tables }];
    },
  };
}

const growth = (ground) => ({
  name: `range/growth/${ground}`,
  run(options) {
    const maps = [32, 512].map((size) => generatedMap(size, ground));
    const [small, large] = race({ work: 'range', peer: 'none' }, maps, options);
    const figures = { ours: large.ours, peer: `hexturn on ${maps[0].name}`, theirs: small.ours };
    return [
      { label: maps[1].name, sense: 'cost', unit: 'µs', ...figures, targets: ['rangeGrowth'] },
    ];
  },
});

const byGround = (work, { ground }) => work + (ground === 'uniform' ? 'Uniform' : 'Mixed');

function turnsTargets(scene) {
  if (scene.move) return [];
  const floor = scene.ground === 'mixed' && scene.size <= 128;
  return [byGround('turns', scene), ...(floor ? ['turnsFloor'] : [])];
}

export const range = {
  name: 'range',
  rows: [
    ...[...SCENES, { size: 128, ground: 'maze' }].map((scene) =>
      row('range', { ...scene, work: 'range', peer: 'dijkstra' }, ['range']),
    ),
    growth('uniform'),
    growth('mixed'),
  ],
};

export const steps = {
  name: 'steps',
  rows: [
    ...SCENES.map((scene) =>
      row('steps', { ...scene, work: 'steps', peer: 'astar' }, [byGround('steps', scene)]),
    ),
    // Only on uniform ground are ties common enough for breaking them to matter.
    ...SCENES.filter(({ ground }) => ground === 'uniform').map((scene) =>
      row('steps/plain', { ...scene, work: 'steps', peer: 'plain' }, ['stepsPlain']),
    ),
  ],
};

export const turns = {
  name: 'turns',
  rows: SCENES.map((scene) =>
    row('turns', { ...scene, work: 'turns', peer: 'nested' }, turnsTargets(scene)),
  ),
};

const FLOODED = [
  ['maze', { ground: 'maze' }],
  ['unreachable', { ground: 'uniform', goals: 'unreachable' }],
  ['unreachable', { ground: 'mixed', goals: 'unreachable' }],
];

export const flood = {
  name: 'flood',
  rows: FLOODED.flatMap(([target, scene]) =>
    ['turns', 'steps'].flatMap((work) =>
      [32, 128, 512].map((size) =>
        row(`flood/${work}`, { ...scene, size, work, peer: 'flood' }, [target]),
      ),
    ),
  ),
};
