import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  {
    ignores: [
      "target",
      "output",
      "host/bundled",
      "**/script/vendor",
      "host/tests/widgets/dist",
      "**/.venv",
      "**/.explore",
    ],
  },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["plugins/sdk-ts/bundle.js", "host/tests/report/*.js"], languageOptions: { globals: globals.node } },
  {
    // These files are joined into one scope. The type checker, which sees them together, finds undefined names.
    files: ["host/src/transport/browser/script/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off" },
  },
];
