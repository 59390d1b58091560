enum wc_status {
    WC_SUCCESS,
    WC_FLUSH_ERR,
    WC_RETRY_ERR
};

struct wc {
    enum wc_status status;
};

typedef struct wqe {
    int status;
} wqe_t;

int post_recv(struct wc *wc);
