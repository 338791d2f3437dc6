# Check suites. A folder tests/NAME joins in with these lines in its own *.mk file:
#
#   CHECK_FOLDERS += NAME                      its *_test.c files make build/FLAVOUR/check-NAME
#   NAME_CHECK_SOURCES := ...                  what else to compile in; the core is always there
#   NAME_CHECK_LIBS = $(LIBS)                  optional
#   NAME_CHECK_FLAVOURS := asan tsan           optional: asan by default
#
# `make test` then runs check-NAME, which is check-NAME-FLAVOUR for each flavour. Under tsan only
# files named *threads_test.c run. To run one file or one test: CK_RUN_SUITE=plan, CK_RUN_CASE=name.
# This file is read after those folders' own.

SUPPORT_SOURCES := $(wildcard tests/support/*.c)
WRAP_ALLOCATIONS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc \
	-Wl,--wrap=strdup,--wrap=strndup
CHECK_ENVIRONMENT := UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1

build/%/libsupport.a: $(addprefix build/%/,$(SUPPORT_SOURCES:.c=.o))
	@rm -f $@
	@$(AR) rcs $@ $^

check_tests = $(wildcard tests/$1/*$(if $(filter tsan,$2),threads)_test.c)
check_flavours = $(or $($1_CHECK_FLAVOURS),asan)

# $(call check_rules,NAME,FLAVOUR)
define check_rules
build/$2/check-$1: $$(call objects,$2,$$(sort $$(call check_tests,$1,$2) $$($1_CHECK_SOURCES) \
		$$(CORE_SOURCES))) build/$2/libsupport.a
	@echo "link $$@"
	@$$(call link,$2) $$(WRAP_ALLOCATIONS) $$($1_CHECK_LIBS) $$(shell pkg-config --libs check)
$$(call objects,$2,$$(call check_tests,$1,$2) tests/support/runner.c): | test-packages
.PHONY: check-$1-$2
check-$1-$2: build/$2/check-$1
	@$$(CHECK_ENVIRONMENT) $$<
check-$1: $$(if $$(filter $2,$$(call check_flavours,$1)),check-$1-$2)
endef
$(foreach folder,$(CHECK_FOLDERS),$(foreach flavour,$(FLAVOURS), \
	$(eval $(call check_rules,$(folder),$(flavour)))))

TESTS += $(CHECK_FOLDERS:%=check-%)
