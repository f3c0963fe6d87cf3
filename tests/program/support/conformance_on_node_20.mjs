// The conformance suite imports fs.globSync, which came with Node.js 22, for a command that we do not run.
// Given to `node --import`, this lets the import succeed. The suite's own files stay as they are.
import fs from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread && !fs.globSync) register(import.meta.url);

const WITH_GLOB = `export * from "node:fs"; export function globSync() { throw new Error("Needs Node.js 22"); }`;

export function resolve(specifier, context, next) {
  if (specifier !== "fs" || !context.parentURL.endsWith("/conformance/dist/index.js")) return next(specifier, context);
  return { url: `data:text/javascript,${encodeURIComponent(WITH_GLOB)}`, shortCircuit: true };
}
