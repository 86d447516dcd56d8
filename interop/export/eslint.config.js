import js from "@eslint/js";

const ofBrowser = ["HTMLDetailsElement", "NodeFilter", "document", "innerHeight", "location", "matchMedia", "scrollTo", "scrollY"];
const globals = Object.fromEntries(ofBrowser.map((name) => [name, "readonly"]));

export default [
  js.configs.recommended,
  { files: ["page.js", "script.js"], languageOptions: { globals } },
];
