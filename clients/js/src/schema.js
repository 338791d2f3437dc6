// Empty at run time. It lets index.js export the generated types in schema.d.ts.
export {};
