applies_to: user
rules:
  - id: qp-attr-mask
    summary: the mask of ibv_modify_qp does not suit the QP's type and new state
    contract: >-
      Each move of a QP has attributes that are required and attributes that are allowed, by the
      QP's type; the kernel refuses any other mask. Where the type is not known, only a mask that
      suits no type is reported.
    advice: Give exactly the attributes that ibv_modify_qp(3) lists for this move.
    wrong: |
      attr.qp_state = IBV_QPS_INIT;     /* a UD QP */
      ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);
    right: |
      attr.qp_state = IBV_QPS_INIT;     /* a UD QP */
      ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY);
    checker: flag-table
    settings:
      on: modify-qp
      mask: mask
      when: known(attr->qp_state)
      keys: [attr->qp_state, "made(qp, qp_type)"]
      rows:
        - name: moving an RC QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_RC &&
            qp->qp_type == IBV_QPT_RC
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: moving a UC QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UC &&
            qp->qp_type == IBV_QPT_UC
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: moving a UD QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UD &&
            qp->qp_type == IBV_QPT_UD
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_QKEY]
        - name: moving a raw packet QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_RAW_PACKET &&
            qp->qp_type == IBV_QPT_RAW_PACKET
          required: [IBV_QP_STATE, IBV_QP_PORT]
        - name: moving an RC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_RC &&
            qp->qp_type == IBV_QPT_RC
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN,
                     IBV_QP_MAX_DEST_RD_ATOMIC, IBV_QP_MIN_RNR_TIMER]
          optional: [IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX]
        - name: moving a UC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_UC &&
            qp->qp_type == IBV_QPT_UC
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN]
          optional: [IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX]
        - name: moving a UD QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_UD &&
            qp->qp_type == IBV_QPT_UD
          required: [IBV_QP_STATE]
          optional: [IBV_QP_PKEY_INDEX, IBV_QP_QKEY]
        - name: moving a raw packet QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_RAW_PACKET &&
            qp->qp_type == IBV_QPT_RAW_PACKET
          required: [IBV_QP_STATE]
        - name: moving an RC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_RC &&
            qp->qp_type == IBV_QPT_RC
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN, IBV_QP_MAX_QP_RD_ATOMIC, IBV_QP_RETRY_CNT,
                     IBV_QP_RNR_RETRY, IBV_QP_TIMEOUT]
          optional: [IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_MIN_RNR_TIMER,
                     IBV_QP_PATH_MIG_STATE]
        - name: moving a UC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UC &&
            qp->qp_type == IBV_QPT_UC
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN]
          optional: [IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PATH_MIG_STATE]
        - name: moving a UD QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UD &&
            qp->qp_type == IBV_QPT_UD
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN]
          optional: [IBV_QP_CUR_STATE, IBV_QP_QKEY]
        - name: moving a raw packet QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_RAW_PACKET &&
            qp->qp_type == IBV_QPT_RAW_PACKET
          required: [IBV_QP_STATE]
          optional: [IBV_QP_RATE_LIMIT]
        - name: moving a QP to RESET or ERR
          when: attr->qp_state == IBV_QPS_RESET || attr->qp_state == IBV_QPS_ERR
          required: [IBV_QP_STATE]
          optional: [IBV_QP_CUR_STATE]

        # A QP may also stay in its state, unless this path has just seen it in the one before,
        # or nothing else in the folder brings it there.
        - name: an RC QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_RC &&
            qp->qp_type == IBV_QPT_RC && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: a UC QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UC &&
            qp->qp_type == IBV_QPT_UC && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: a UD QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UD &&
            qp->qp_type == IBV_QPT_UD && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_QKEY]
        - name: an RC QP that stays in RTS
          fallback: called(create-bare-qp)
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_RC &&
            qp->qp_type == IBV_QPT_RC && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_MIN_RNR_TIMER, IBV_QP_PATH_MIG_STATE]
        - name: a UC QP that stays in RTS
          fallback: called(create-bare-qp)
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UC &&
            qp->qp_type == IBV_QPT_UC && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE]
        - name: a UD QP that stays in RTS
          fallback: called(create-bare-qp)
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UD &&
            qp->qp_type == IBV_QPT_UD && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_QKEY]
        - name: a change of attributes alone
          fallback: "0"
          when: "!(mask & IBV_QP_STATE) && (attr->qp_state == IBV_QPS_RESET ||
            !known(made(qp, qp_state)) || made(qp, qp_state) == attr->qp_state)"
          optional: [IBV_QP_CUR_STATE, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX, IBV_QP_PORT,
                     IBV_QP_QKEY, IBV_QP_ALT_PATH, IBV_QP_MIN_RNR_TIMER, IBV_QP_PATH_MIG_STATE,
                     IBV_QP_RATE_LIMIT, IBV_QP_CAP]

        # What the table does not cover.
        - name: a drained send queue
          when: attr->qp_state == IBV_QPS_SQD || attr->qp_state == IBV_QPS_SQE ||
            same(made(qp, qp_state), IBV_QPS_SQD)
          any: true
        - name: an XRC or driver QP
          when: (known(made(qp, qp_type)) || called(create-driver-qp)) &&
            made(qp, qp_type) > IBV_QPT_RAW_PACKET
          any: true
        - name: moving a sending XRC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_XRC_SEND
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN]
        - name: moving a receiving XRC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_XRC_RECV
          required: [IBV_QP_STATE, IBV_QP_TIMEOUT, IBV_QP_SQ_PSN]
