#!/usr/bin/env bash
# The site in real browsers, from file:// and from a host that lets files be cached: see
# tests/browser/.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs chromium firefox-esr git node npm
[[ -d $ROOT/node_modules ]] || (cd "$ROOT" && npm ci --silent --no-audit --no-fund)
# shellcheck source=tests/browser/sites.sh
source "$ROOT/tests/browser/sites.sh"

# The sanitizers watch the writer of the site, which is the same for every browser.
if [[ $BUILD == */sanitize ]]; then
    node "$ROOT/tests/browser/run.js" chromium http
else
    node "$ROOT/tests/browser/run.js" chromium file http
    node "$ROOT/tests/browser/run.js" firefox-esr file http
fi
