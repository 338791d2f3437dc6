CHECK_FOLDERS += core
core_CHECK_SOURCES := tests/core/agree.c tests/core/answers.c tests/core/helpers.c
core_CHECK_FLAVOURS := asan tsan

.PHONY: soak soak-core
soak: soak-core
soak-core: build/asan/check-core build/tsan/check-core
	@HEXTURN_TEST_ROUNDS=$${HEXTURN_TEST_ROUNDS:-20} $(MAKE) check-core
