// The API page: Swagger UI, served from an installed package.

/** @type {any} */ (window).SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#main",
  validatorUrl: null,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
});
