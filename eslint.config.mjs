import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "pkg", "target", "ghosthand-report"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "no-unused-vars": "off",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  { files: ["scripts/**", "bench/**", "tests/**", "*.mjs"], languageOptions: { globals: globals.node } },
  // Tests hold functions that run in the page.
  { files: ["www/**", "bench/field/**", "tests/**", "src/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**/*.js", "tests/**/*.jsx"],
    languageOptions: {
      globals: { AFRAME: "readonly", THREE: "readonly" },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
  },
  // ESLint alone does not see that a component is used in JSX.
  { files: ["**/*.jsx"], rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] } },
);
