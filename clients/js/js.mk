# src/schema.d.ts is generated from the OpenAPI document and committed, so that an editor has it.
# types/ is made from the JSDoc comments when the package is packed.

SCHEMA_TYPES = $(NODE_BIN)/openapi-typescript api/openapi.yaml --output clients/js/src/schema.d.ts \
	--root-types --root-types-no-schema-prefix --default-non-nullable=false --empty-objects-unknown

.PHONY: js-schema js-declarations
js-schema: node-modules ## regenerate the JS client's types from api/openapi.yaml
	@$(SCHEMA_TYPES)

LINTS += lint-js-schema
lint-js-schema: node-modules
	@$(SCHEMA_TYPES) --check >/dev/null || { echo "Run: make js-schema" >&2; false; }

js-declarations: node-modules
	@rm -rf clients/js/types
	@$(NODE_BIN)/tsc --project clients/js/tsconfig.json
	@cp clients/js/src/schema.d.ts clients/js/types/
