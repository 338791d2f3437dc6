TESTS += test-api
test-api: build/asan/hexturn node-modules ## test the daemon against the API's contract and manual
	$(call node_test,tests/api)
