# Installing, and the source tarball.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
UNITDIR ?= $(PREFIX)/lib/systemd/system

# Plain object code, so that any compiler can link it, into a shared object too.
FLAVOURS += library
library_FLAGS = $(CFLAGS) -fPIC -fno-lto -fno-semantic-interposition

build/libhexturn.a: $(call objects,library,$(CORE_SOURCES))
	@echo "ar $@"
	@rm -f $@ && $(AR) rcs $@ $^

all: build/libhexturn.a

# $(call each_installed,ACTION) calls ACTION with each file's source, mode and destination.
define each_installed
$(call $1,build/hexturn,755,$(BINDIR)/hexturn)
$(call $1,build/libhexturn.a,644,$(LIBDIR)/libhexturn.a)
$(call $1,server/core/hexturn.h,644,$(INCLUDEDIR)/hexturn.h)
$(call $1,server/dist/hexturn.pc.in,644,$(LIBDIR)/pkgconfig/hexturn.pc)
$(call $1,server/dist/hexturn.1.in,644,$(MANDIR)/man1/hexturn.1)
$(call $1,server/dist/hexturn.service.in,644,$(UNITDIR)/hexturn.service)
endef

fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@PREFIX@|$(PREFIX)|' -e 's|@BINDIR@|$(BINDIR)|' \
	-e 's|@LIBDIR@|$(subst $(PREFIX)/,$${prefix}/,$(LIBDIR))|' \
	-e 's|@INCLUDEDIR@|$(subst $(PREFIX)/,$${prefix}/,$(INCLUDEDIR))|'
install_file = @echo "install $(DESTDIR)$3" && $(if $(filter %.in,$1),$(fill_in),cat) $1 | \
	install -D -m $2 /dev/stdin "$(DESTDIR)$3"
remove_file = rm -f "$(DESTDIR)$3"

.PHONY: install uninstall dist
install: all ## install under PREFIX (/usr/local), within DESTDIR
	$(call each_installed,install_file)

uninstall: ## remove what install put there; battles stay
	$(call each_installed,remove_file)

# A checkout gives its tracked files; an unpacked tarball, all but what was built.
DIST_FILES = $(if $(wildcard .git),git ls-files -z,\
	find . \( -path ./build -o -name node_modules \) -prune -o -type f -printf '%P\0')

dist: ## make the source tarball, in build/
	@mkdir -p build
	@$(DIST_FILES) >build/dist-files
	@LC_ALL=C sort -z build/dist-files | tar --null -T - --owner=0 --group=0 --numeric-owner \
		--mode=go=rX --transform 's|^|hexturn-$(VERSION)/|S' -czf build/hexturn-$(VERSION).tar.gz
	@echo build/hexturn-$(VERSION).tar.gz
