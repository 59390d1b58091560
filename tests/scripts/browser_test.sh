#!/usr/bin/env bash
# The site in real browsers, from file:// and from a host that lets files be cached: see
# tests/browser/.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs chromium firefox-esr git node npm
[[ -d $ROOT/node_modules ]] || (cd "$ROOT" && npm ci --silent --no-audit --no-fund)
# shellcheck source=tests/browser/sites.sh
source "$ROOT/tests/browser/sites.sh"

# Each test runs in both browsers and by both kinds of access, and those of caching in all four
# pairs. The sanitizers watch the writer of the site, which is the same for every browser.
run=$ROOT/tests/browser/run.js
if [[ $BUILD == */sanitize ]]; then
    node "$run" chromium http:reading,answers,classes,updates
else
    node "$run" chromium file http:updates
    node "$run" firefox-esr http file:updates
fi
