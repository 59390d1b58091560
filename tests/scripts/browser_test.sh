#!/usr/bin/env bash
# The site in a real browser: see tests/browser/site_test.js.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs chromium node npm
[[ -d $ROOT/node_modules ]] || (cd "$ROOT" && npm ci --silent --no-audit --no-fund)

put 'markup/"><img src=x>.c' <<'END'
/** <script>throw 1</script> */
void shout(const char *text);
void speak(void)
{
	shout("<script>throw 1</script>");
}
END
{
    echo 'int popular; void count(void) {'
    seq -f 'popular += %g;' 2500
    echo '}'
} >markup/many.c

rdmaxref index "kernel=$SAMPLES/kernel" "app=$SAMPLES/verbs_app" '<script>throw 2=markup'
rdmaxref html site
rdmaxref index --db stack.db "user=$ROOT/tests/stack/user" "kernel=$ROOT/tests/stack/kernel"
rdmaxref html --db stack.db stack
CHROMIUM=$(command -v chromium) node "$ROOT/tests/browser/site_test.js" site
