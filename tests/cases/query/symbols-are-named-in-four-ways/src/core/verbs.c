#include "../wc.h"

static int create_qp(void)
{
    return 0;
}

int post_recv(struct wc *wc)
{
    wc->status =
        WC_RETRY_ERR;
#ifdef NEVER
    wc->status = post_recv(wc);
#endif
    return create_qp();
}
