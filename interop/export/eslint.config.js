import js from "@eslint/js";

const globals = { document: "readonly", location: "readonly", matchMedia: "readonly" };

export default [
  js.configs.recommended,
  { files: ["page.js", "script.js"], languageOptions: { globals } },
];
