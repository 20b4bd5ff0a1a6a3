// The API page: Swagger UI, served from an installed package, with its faults of accessibility mended.
import { all, byId } from "./lib/dom.js";

/** @param {any} system */
const plainParts = ({ React }) => ({
  components: {
    // Swagger UI puts a link inside each button. Opening an operation sets the address without it.
    DeepLink: (/** @type {{text: string}} */ { text }) => React.createElement("span", null, text),
  },
});

/** @type {[string, Record<string, string>][]} Attributes that Swagger UI leaves out, by selector. */
const MISSING = [
  [".opblock-tag, .models h4", { "aria-level": "2" }],
  [".opblock h4", { "aria-level": "3" }],
  [".opblock h5", { "aria-level": "4" }],
  [".opblock pre", { tabindex: "0" }],
  [".body-param__text", { "aria-label": "Request body" }],
  [".examples-select-element", { "aria-label": "Example" }],
  [".copy-to-clipboard button", { "aria-label": "Copy" }],
];

new MutationObserver(() => {
  for (const [selector, attributes] of MISSING) {
    for (const element of all(selector)) {
      for (const [name, value] of Object.entries(attributes)) if (!element.hasAttribute(name)) element.setAttribute(name, value);
    }
  }
  for (const table of all('.responses-table[role="region"]')) table.removeAttribute("role");
  for (const input of all("[data-param-name] :is(select, input)")) input.ariaLabel = input.closest("tr")?.dataset.paramName ?? null;
}).observe(byId("main"), { childList: true, subtree: true });

/** @type {any} */ (window).SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#main",
  validatorUrl: null,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  syntaxHighlight: false, // Its colours are too faint to read.
  plugins: [plainParts],
});
