const reference = document.getElementById("reference");
// By default the page would send the schema's address to a validator on another host.
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: 0 });
