LINTS += lint-openapi
lint-openapi: node-modules
	@node tests/api/lint-openapi.js
