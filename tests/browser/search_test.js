// The search box and the page of results.
"use strict";

const assert = require("assert/strict");
const { test } = require("node:test");
const {
    BLK,
    VERBS,
    back,
    click,
    find,
    follow,
    going,
    goingBy,
    here,
    open,
    tab,
    texts,
    until,
    withControl,
} = require("./reader");

const CMA = "source/kernel/drivers/infiniband/core/cma.c.html";
const ACME = "source/kernel/drivers/infiniband/hw/acme/";

/** Each text, and where its first result leads. */
const PASTES = [
    ["rdma_conenct", "symbol.html?rdma_connect"],
    ["bi_create_qp", "symbol.html?ib_create_qp"],
    ["ib_wc->status", "symbol.html?ib_wc.status"],
    ["post send", "symbol.html?ib_device_ops.post_send"],
    ["const struct ib_qp *", "symbol.html?ib_qp"],
    ["ib_post_send()", "symbol.html?ib_post_send"],
    // A file's stem before the names that only begin so, and a member before a token.
    ["deep", "source/extra/deep.c.html"],
    ["never_compiled", "symbol.html?padded.never_compiled"],

    ["acme/qp.c:9", `${ACME}qp.c.html#L9`],
    ["cma.c:36:20:", `${CMA}#L36`],
    ["cma.c:34-37", `${CMA}#L34-L37`],
    ["../core/cma.c:36:3: warning: unused variable 'x'", `${CMA}#L36`],
    ["/home/me/linux/drivers/infiniband/core/verbs.c", VERBS],
    ["https://example.org/blob/v1/drivers/infiniband/core/cma.c#L34-L37", `${CMA}#L34-L37`],
    ["/home/me/linux/drivers/infiniband/hw/acme/", `${ACME}index.html`],
    ["hw/acme", `${ACME}index.html`],

    ["blk_post_recv+0x1a/0x40 [ib_blk]", "symbol.html?blk_post_recv"],
    ["[  12.5]  ? blk_post_recv.isra.0+0x1a/0x40", "symbol.html?blk_post_recv"],
    [
        "WARNING: CPU: 1 PID: 7 at drivers/infiniband/core/cma.c:36 cma_work_handler+0x1/0x9",
        `${CMA}#L36`,
    ],
    ["[ 1234.567890] ib_blk: receive failed: local length error (1)", `${BLK}#L53`],
    ["Jan  1 00:00:00 host kernel: acme: ring of 128 entries is full", `${ACME}qp.c.html#L44`],
    ["entries is full", `${ACME}qp.c.html#L44`],
    [
        " #0: ffff8881 (&id_priv->handler_mutex){+.+.}-{3:3}, at: rdma_connect+0x2/0x5",
        "locks.html?(struct%20rdma_id_private)-%3Ehandler_mutex&tree=kernel",
    ],

    ["+\tif (wc->status  !=  IB_WC_WR_FLUSH_ERR)", `${BLK}#L52`],
    ["status == IB_WC_RETRY_EXC_ERR", `${BLK}#L64`],
    ["bytes_received += wc->byte_len", `${BLK}#L57`],
    [" * A comment that names nothing at all.", "source/extra/long.c.html#L1"],
    ["\tconn->state = state;\n\tmutex_unlock(&conn->state_mutex);\n}\n", `${BLK}#L28-L30`],
];

const type = async (text) => {
    await tab().keyboard.press("/");
    await tab().keyboard.type(text);
};

module.exports = () => {
    test("search from the keyboard, then go back", async () => {
        await open("index.html");
        await type("ib_post_send");
        await going(() => tab().keyboard.press("Enter"));
        assert.equal(await here(), "symbol.html?ib_post_send");
        await find("#references .use", "ib_post_send(");
        await back();
        assert.equal(await here(), "index.html");
        await type("zzzzzzzz");
        await find(".popup", "Nothing has this name");
    });

    test("search takes what people paste", async () => {
        await open("search.html");
        const found = [];
        for (const [text] of PASTES) {
            await goingBy((each) => go(`?${encodeURIComponent(each)}`), text);
            found.push([
                text,
                await tab().evaluate(() =>
                    document.querySelector("main .hits a")?.getAttribute("href"),
                ),
            ]);
        }
        assert.deepEqual(found, PASTES);
    });

    test("a frame's module chooses among namesakes, and what is missing says so", async () => {
        await open("search.html?create_qp+0x1a/0x40 [acme]");
        assert.match(
            (await texts("main .hits small")).join(),
            /^\S+acme\/qp.c:\d+,\S+core\/verbs.c/,
        );
        await open("search.html?no_such+0x1a/0x40");
        await find("main", "The index has no function no_such.");
        await open("search.html?cma.c:9999");
        await find("main .hits a", "has only");
    });

    test("a pasted log is looked up line by line", async () => {
        await open("search.html");
        await tab().evaluate(() => {
            const field = document.querySelector("textarea");
            field.value = "acme: ring of 8 entries is full\nCall Trace:\n blk_post_recv+0x1/0x2";
            field.select();
            field.focus();
        });
        await withControl("c");
        await click("header input");
        await withControl("v");
        await follow("#results a", "Look up each line");
        await find(".logged:first-child a", "acme/qp.c:44");
        await follow(".logged:last-child a", "blk_post_recv");
    });

    test("on a source page, numbers are its lines", async () => {
        await open(BLK);
        await type("52-54");
        await going(() => tab().keyboard.press("Enter"));
        assert.equal(await here(), `${BLK}#L52-L54`);
        await until("three lines", () => document.querySelectorAll(".chosen").length === 3);
    });
};
