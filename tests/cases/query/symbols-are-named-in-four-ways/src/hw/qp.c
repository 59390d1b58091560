#include "../wc.h"

static int create_qp(wqe_t *wqe)
{
    wqe->status = WC_RETRY_ERR;
    return WC_RETRY_ERR;
}

int poll(struct wc *wc, wqe_t *wqe)
{
    if (wc->status == WC_RETRY_ERR)
        return post_recv(wc);
    return create_qp(wqe);
}

#define STATUS(name) WC_##name
const int statuses[] = {STATUS(FLUSH_ERR), STATUS(RETRY_ERR)};
