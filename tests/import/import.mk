TESTS += test-import
TEST_PACKAGES += zstd=zstd

test-import: build/asan/hexturn node-modules
	$(call node_test,tests/import)

tiled_FUZZ_SOURCES := $(wildcard server/import/*.c)
