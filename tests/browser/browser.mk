# The browser client, in Chromium.

TESTS += test-browser
test-browser: build/asan/hexturn node-modules ## test the browser client in Chromium
	$(call node_test,tests/browser)

.PHONY: bench-browser screenshot
bench-browser: build/release/hexturn node-modules ## time the browser client's frames
	@node tests/browser/frames.js

screenshot: build/release/hexturn node-modules ## retake docs/screenshot.png
	@.ci/need "shrink the screenshot" pngquant=pngquant
	@node tests/browser/screenshot.js
	@pngquant --force --strip --speed 1 --ext .png docs/screenshot.png
