# `make` builds build/likeness. The other targets first install the packages they need.

# The scripts read these from the environment, so no character in a folder's name is special.
override PHOTOS := $(value PHOTOS)
export PHOTOS ONLY SCALE EVERY ROUNDS SEED PREFIX LIBDIR DESTDIR

.PHONY: all run test lint stress bench install deb clean

all:
	@scripts/build release

run:
	@scripts/need build run
	@scripts/build release
	@scripts/run

test lint:
	@scripts/$@ $$ONLY

stress:
	@scripts/test stress

bench:
	@scripts/need build run bench
	@scripts/build release
	@.venv/bin/python -m bench

install:
	@scripts/need build
	@scripts/install

deb:
	@scripts/need build deb
	@scripts/deb

clean:
	rm -rf build build-asan build-tsan build-arm64 build-fuzz
