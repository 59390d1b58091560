# Sources as people save them give the same answers as clean ones.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

export RDMAXREF_DB=$PWD/index/xref.db

answers() {
    rm -rf index
    rdmaxref index "app=$1" >&2
    status_field units_with_errors
    for name in channel_send channel.mr MESSAGE_SIZE first_line; do
        { rdmaxref def --json $name && rdmaxref refs --json $name; } |
            jq -c '[.path, .line, .column, .role, .function, .resolved]'
    done
    rdmaxref caller-info --json ibv_post_send | jq -c .facts
    { rdmaxref lint --json || true; } | jq -c '[.path, .line, .rule]'
}

cp -r "$SAMPLES/verbs_app" clean
sed -i '1i int first_line; /* café */ int *second = \&first_line;' clean/src/channel.c
expected=$(answers clean)
assert_contains "$expected" error-convention

# saved_as COMMAND...: the filter is applied to each file.
saved_as() {
    rm -rf saved
    cp -r clean saved
    for file in saved/*/*.[ch]; do
        "$@" <"$file" >converted
        mv converted "$file"
    done
    assert_equal "$* $(answers saved)" "$* $expected"
}
saved_as sed 's/$/\r/'
saved_as tr '\n' '\r'
saved_as sed '1s/^/\xef\xbb\xbf/'
saved_as iconv -f UTF-8 -t ISO-8859-1
saved_as head -c -1

for name in 'with space' 'größe 树' "quote'\"\$x;%20" $'latin\xe9'; do
    cp -r clean "$name"
    assert_equal "$(answers "$name")" "$expected"
    rdmaxref index
    rdmaxref status --json | iconv -f UTF-8 -t UTF-8 >/dev/null
done

cp -rs "$PWD/clean" linked-files
assert_equal "$(answers linked-files)" "$expected"
mkdir linked-folders
ln -s ../clean/src ../clean/include linked-folders
assert_equal "$(answers linked-folders)" "$expected"

ln -s clean link
chmod -R a-w clean
before=$(fingerprint clean)
assert_equal "$(answers link)" "$expected"
assert_equal "$(fingerprint clean)" "$before"
