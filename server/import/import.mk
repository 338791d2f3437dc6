BUILD_PACKAGES += libexpat1-dev zlib1g-dev libzstd-dev
LIBRARIES += expat zlib libzstd
LIBS += -lm
