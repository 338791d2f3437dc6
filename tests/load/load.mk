TESTS += test-load
test-load: build/asan/hexturn node-modules
	$(call node_test,tests/load)
