// Joins a plugin and the SDK into .explore/bundle.js. `explore plugin build` runs it in the plugin's folder.

import { writeFileSync } from "node:fs";
import { createRequire, SourceMap } from "node:module";

const [tools, main] = process.argv.slice(2);
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(tools)("esbuild");

const bundled = await esbuild
  .build({
    stdin: { contents: `import "./${main}"; export * from "./.explore/sdk/exports.ts";`, resolveDir: process.cwd() },
    alias: { "explore-sdk": "./.explore/sdk/index.ts" },
    external: ["explore:plugin/*"],
    bundle: true,
    format: "esm",
    sourcemap: "external",
    outfile: "bundle.js",
    write: false,
  })
  // It has printed its errors.
  .catch(() => process.exit(1));

const [map, code] = bundled.outputFiles.map((file) => file.text);
const sources = new SourceMap(JSON.parse(map));
const places = code.split("\n").flatMap((line, at) => {
  const entry = sources.findEntry(at, line.length);
  const isTheAuthors = "originalSource" in entry && !entry.originalSource.startsWith(".explore/");
  return isTheAuthors ? [[at + 1, `${entry.originalSource}:${entry.originalLine + 1}`]] : [];
});
writeFileSync(".explore/bundle.js", `${code}const SOURCE_LINES = ${JSON.stringify(Object.fromEntries(places))};\n`);
