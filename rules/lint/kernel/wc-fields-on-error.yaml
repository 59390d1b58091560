applies_to: kernel
rules:
  - id: wc-fields-on-error
    summary: a member of a completion is used although the completion may have failed
    contract: >-
      Unless its status is IB_WC_SUCCESS, only wr_id or wr_cqe, status, qp and vendor_err of a
      completion mean anything. Logging or tracing a member is no use of it.
    advice: Test the status first, and tell failed requests apart by wr_cqe.
    wrong: |
      ctxt->length = wc->byte_len;
      if (wc->status != IB_WC_SUCCESS)
              goto flushed;
    right: |
      if (wc->status != IB_WC_SUCCESS)
              goto flushed;
      ctxt->length = wc->byte_len;
    checker: valid-fields
    settings:
      records: [ib_wc]
      on: poll-cq
      callbacks: [ib_cqe.done]
      checks:
        - except: [wr_id, wr_cqe, status, qp, vendor_err]
          require: status == IB_WC_SUCCESS
          message: is used although the completion may have failed, and then it is undefined
