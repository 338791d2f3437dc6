LOAD_PACKAGES := nodejs=node wrk=wrk
TEST_PACKAGES += wrk=wrk

.PHONY: load
load: ## load-test a running daemon; pass options as ARGS="--help"
	@.ci/need "run the load test" $(LOAD_PACKAGES)
	@node clients/load/load.js $(ARGS)
