# .ci/check-scope finds a user of the scope's exports that lies outside it.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

mkdir -p drivers/{infiniband,block/rnbd,block/other}
printf 'int rtrs_open(void)\n{\n}\nEXPORT_SYMBOL(rtrs_open);\n' >drivers/infiniband/rtrs.c
printf 'void start(void)\n{\n\trtrs_open();\n}\n' >drivers/block/rnbd/client.c
printf '/*\n * Like rtrs_open()\n */\n' >drivers/block/other/disk.c
expect_status 0 "$ROOT/.ci/check-scope" .

cp drivers/block/rnbd/client.c drivers/block/other
expect_status 1 "$ROOT/.ci/check-scope" .
assert_equal "$out" "drivers/block/other/client.c uses rtrs_open, and is not in the scope"
