# What turns a request into a reply with no store and no socket, for tests to link by itself.
JSON_SOURCES := $(wildcard server/json/*.c server/routes/answer*.c server/routes/board*.c) \
	$(addprefix server/routes/,canvas.c preview.c query.c)
