applies_to: user
rules:
  - id: qp-attr-mask
    summary: the mask of ibv_modify_qp does not suit the QP's type and new state
    contract: >-
      Each move of a QP has attributes that are required and attributes that are allowed, by the
      QP's type; the kernel refuses any other mask, and any move that skips a state.
      Where the type is not known, only a mask that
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
        # The moves that the kernel's table lacks.
        - name: a QP in RESET moves on only to INIT
          when: given(qp, qp_state) == IBV_QPS_RESET && (mask & IBV_QP_STATE) && attr->qp_state
            != IBV_QPS_ERR && attr->qp_state != IBV_QPS_INIT && attr->qp_state != IBV_QPS_RESET
          refused: true
        - name: a QP in INIT moves on only to RTR
          when: given(qp, qp_state) == IBV_QPS_INIT && (mask & IBV_QP_STATE) && attr->qp_state
            != IBV_QPS_ERR && attr->qp_state != IBV_QPS_INIT && attr->qp_state != IBV_QPS_RESET &&
            attr->qp_state != IBV_QPS_RTR
          refused: true
        - name: a QP in RTR moves on only to RTS
          when: given(qp, qp_state) == IBV_QPS_RTR && (mask & IBV_QP_STATE) && attr->qp_state !=
            IBV_QPS_ERR && attr->qp_state != IBV_QPS_RESET && attr->qp_state != IBV_QPS_RTS
          refused: true
        - name: a QP in RTS moves on only to SQD
          when: given(qp, qp_state) == IBV_QPS_RTS && (mask & IBV_QP_STATE) && attr->qp_state !=
            IBV_QPS_ERR && attr->qp_state != IBV_QPS_RESET && attr->qp_state != IBV_QPS_RTS &&
            attr->qp_state != IBV_QPS_SQD
          refused: true
        - name: a QP in SQD moves on only to RTS
          when: given(qp, qp_state) == IBV_QPS_SQD && (mask & IBV_QP_STATE) && attr->qp_state !=
            IBV_QPS_ERR && attr->qp_state != IBV_QPS_RESET && attr->qp_state != IBV_QPS_RTS &&
            attr->qp_state != IBV_QPS_SQD
          refused: true
        - name: a QP in ERR moves on only to RESET
          when: given(qp, qp_state) == IBV_QPS_ERR && (mask & IBV_QP_STATE) && attr->qp_state !=
            IBV_QPS_ERR && attr->qp_state != IBV_QPS_RESET
          refused: true

        # A path on which the program has taken the QP for another type cannot run.
        - name: a QP of two types
          when: (chose(IBV_QPT_RC) && known(made(qp, qp_type)) && made(qp, qp_type) !=
            IBV_QPT_RC) || (chose(IBV_QPT_UC) && known(made(qp, qp_type)) && made(qp, qp_type) !=
            IBV_QPT_UC) || (chose(IBV_QPT_UD) && known(made(qp, qp_type)) && made(qp, qp_type) !=
            IBV_QPT_UD) || (chose(IBV_QPT_RAW_PACKET) && known(made(qp, qp_type)) && made(qp,
            qp_type) != IBV_QPT_RAW_PACKET)
          any: true

        - name: moving an RC QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_RC && qp->qp_type
            == IBV_QPT_RC
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: moving a UC QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UC && qp->qp_type
            == IBV_QPT_UC
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: moving a UD QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UD && qp->qp_type
            == IBV_QPT_UD
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_QKEY]
        - name: moving a raw packet QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_RAW_PACKET &&
            qp->qp_type == IBV_QPT_RAW_PACKET
          required: [IBV_QP_STATE, IBV_QP_PORT]
        - name: moving a sending XRC QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_XRC_SEND &&
            qp->qp_type == IBV_QPT_XRC_SEND
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: moving a receiving XRC QP to INIT
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_XRC_RECV &&
            qp->qp_type == IBV_QPT_XRC_RECV
          required: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: moving an RC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_RC && qp->qp_type
            == IBV_QPT_RC
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN,
                     IBV_QP_MAX_DEST_RD_ATOMIC, IBV_QP_MIN_RNR_TIMER]
          optional: [IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX]
        - name: moving a UC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_UC && qp->qp_type
            == IBV_QPT_UC
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN]
          optional: [IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX]
        - name: moving a UD QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_UD && qp->qp_type
            == IBV_QPT_UD
          required: [IBV_QP_STATE]
          optional: [IBV_QP_PKEY_INDEX, IBV_QP_QKEY]
        - name: moving a raw packet QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_RAW_PACKET &&
            qp->qp_type == IBV_QPT_RAW_PACKET
          required: [IBV_QP_STATE]
        - name: moving a sending XRC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_XRC_SEND &&
            qp->qp_type == IBV_QPT_XRC_SEND
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN]
          optional: [IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX]
        - name: moving a receiving XRC QP to RTR
          when: attr->qp_state == IBV_QPS_RTR && made(qp, qp_type) == IBV_QPT_XRC_RECV &&
            qp->qp_type == IBV_QPT_XRC_RECV
          required: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN,
                     IBV_QP_MAX_DEST_RD_ATOMIC, IBV_QP_MIN_RNR_TIMER]
          optional: [IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX]
        - name: moving an RC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_RC && qp->qp_type
            == IBV_QPT_RC
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN, IBV_QP_MAX_QP_RD_ATOMIC, IBV_QP_RETRY_CNT,
                     IBV_QP_RNR_RETRY, IBV_QP_TIMEOUT]
          optional: [IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE, IBV_QP_MIN_RNR_TIMER]
        - name: moving a UC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UC && qp->qp_type
            == IBV_QPT_UC
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN]
          optional: [IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PATH_MIG_STATE]
        - name: moving a UD QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UD && qp->qp_type
            == IBV_QPT_UD
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN]
          optional: [IBV_QP_CUR_STATE, IBV_QP_QKEY]
        - name: moving a raw packet QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_RAW_PACKET &&
            qp->qp_type == IBV_QPT_RAW_PACKET
          required: [IBV_QP_STATE]
          optional: [IBV_QP_RATE_LIMIT]
        - name: moving a sending XRC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_XRC_SEND &&
            qp->qp_type == IBV_QPT_XRC_SEND
          required: [IBV_QP_STATE, IBV_QP_SQ_PSN, IBV_QP_MAX_QP_RD_ATOMIC, IBV_QP_RETRY_CNT,
                     IBV_QP_RNR_RETRY, IBV_QP_TIMEOUT]
          optional: [IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS, IBV_QP_PATH_MIG_STATE]
        - name: moving a receiving XRC QP to RTS
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_XRC_RECV &&
            qp->qp_type == IBV_QPT_XRC_RECV
          required: [IBV_QP_STATE, IBV_QP_TIMEOUT, IBV_QP_SQ_PSN]
          optional: [IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE, IBV_QP_MIN_RNR_TIMER]
        - name: moving a QP to RESET or ERR
          when: attr->qp_state == IBV_QPS_RESET || attr->qp_state == IBV_QPS_ERR
          required: [IBV_QP_STATE]
        - name: draining a send queue
          when: attr->qp_state == IBV_QPS_SQD
          required: [IBV_QP_STATE]
          optional: [IBV_QP_EN_SQD_ASYNC_NOTIFY]

        # A QP may also stay in its state, or go back to RTS from SQD or SQE, unless this path has just
        # seen it in the state before, or nothing else in the folder brings it there.
        - name: an RC QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_RC && qp->qp_type
            == IBV_QPT_RC && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: a UC QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UC && qp->qp_type
            == IBV_QPT_UC && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: a UD QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_UD && qp->qp_type
            == IBV_QPT_UD && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_QKEY]
        - name: a sending XRC QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_XRC_SEND &&
            qp->qp_type == IBV_QPT_XRC_SEND && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: a receiving XRC QP that stays in INIT
          fallback: "1"
          when: attr->qp_state == IBV_QPS_INIT && made(qp, qp_type) == IBV_QPT_XRC_RECV &&
            qp->qp_type == IBV_QPT_XRC_RECV && !same(made(qp, qp_state), IBV_QPS_RESET)
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT, IBV_QP_ACCESS_FLAGS]
        - name: an RC QP that stays in RTS
          fallback: &made_here called(create-bare-qp) && !(mask & IBV_QP_CUR_STATE)
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_RC && qp->qp_type
            == IBV_QPT_RC && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE, IBV_QP_MIN_RNR_TIMER]
        - name: a UC QP that stays in RTS
          fallback: *made_here
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UC && qp->qp_type
            == IBV_QPT_UC && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE]
        - name: a UD QP that stays in RTS
          fallback: *made_here
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_UD && qp->qp_type
            == IBV_QPT_UD && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_QKEY]
        - name: a sending XRC QP that stays in RTS
          fallback: *made_here
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_XRC_SEND &&
            qp->qp_type == IBV_QPT_XRC_SEND && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE]
        - name: a receiving XRC QP that stays in RTS
          fallback: *made_here
          when: attr->qp_state == IBV_QPS_RTS && made(qp, qp_type) == IBV_QPT_XRC_RECV &&
            qp->qp_type == IBV_QPT_XRC_RECV && !same(made(qp, qp_state), IBV_QPS_RTR)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PATH_MIG_STATE, IBV_QP_MIN_RNR_TIMER]
        - name: an RC QP that stays in SQD
          fallback: "0"
          when: (attr->qp_state == IBV_QPS_SQD || (!(mask & IBV_QP_STATE) && same(made(qp,
            qp_state), IBV_QPS_SQD))) && made(qp, qp_type) == IBV_QPT_RC && qp->qp_type ==
            IBV_QPT_RC
          optional: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PKEY_INDEX, IBV_QP_PATH_MIG_STATE, IBV_QP_PORT, IBV_QP_TIMEOUT,
                     IBV_QP_RETRY_CNT, IBV_QP_RNR_RETRY, IBV_QP_MAX_QP_RD_ATOMIC,
                     IBV_QP_MAX_DEST_RD_ATOMIC, IBV_QP_MIN_RNR_TIMER]
        - name: a UC QP that stays in SQD
          fallback: "0"
          when: (attr->qp_state == IBV_QPS_SQD || (!(mask & IBV_QP_STATE) && same(made(qp,
            qp_state), IBV_QPS_SQD))) && made(qp, qp_type) == IBV_QPT_UC && qp->qp_type ==
            IBV_QPT_UC
          optional: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PKEY_INDEX, IBV_QP_PATH_MIG_STATE]
        - name: a UD QP that stays in SQD
          fallback: "0"
          when: (attr->qp_state == IBV_QPS_SQD || (!(mask & IBV_QP_STATE) && same(made(qp,
            qp_state), IBV_QPS_SQD))) && made(qp, qp_type) == IBV_QPT_UD && qp->qp_type ==
            IBV_QPT_UD
          optional: [IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_QKEY]
        - name: a sending XRC QP that stays in SQD
          fallback: "0"
          when: (attr->qp_state == IBV_QPS_SQD || (!(mask & IBV_QP_STATE) && same(made(qp,
            qp_state), IBV_QPS_SQD))) && made(qp, qp_type) == IBV_QPT_XRC_SEND && qp->qp_type ==
            IBV_QPT_XRC_SEND
          optional: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PKEY_INDEX, IBV_QP_PATH_MIG_STATE, IBV_QP_PORT, IBV_QP_TIMEOUT,
                     IBV_QP_RETRY_CNT, IBV_QP_RNR_RETRY, IBV_QP_MAX_QP_RD_ATOMIC]
        - name: a receiving XRC QP that stays in SQD
          fallback: "0"
          when: (attr->qp_state == IBV_QPS_SQD || (!(mask & IBV_QP_STATE) && same(made(qp,
            qp_state), IBV_QPS_SQD))) && made(qp, qp_type) == IBV_QPT_XRC_RECV && qp->qp_type ==
            IBV_QPT_XRC_RECV
          optional: [IBV_QP_STATE, IBV_QP_AV, IBV_QP_ALT_PATH, IBV_QP_ACCESS_FLAGS,
                     IBV_QP_PKEY_INDEX, IBV_QP_PATH_MIG_STATE, IBV_QP_PORT, IBV_QP_TIMEOUT,
                     IBV_QP_MAX_DEST_RD_ATOMIC, IBV_QP_MIN_RNR_TIMER]
        - name: a QP that has been drained
          fallback: "0"
          when: attr->qp_state == IBV_QPS_RTS && same(made(qp, qp_state), IBV_QPS_SQD)
          optional: [IBV_QP_STATE, IBV_QP_CUR_STATE, IBV_QP_QKEY, IBV_QP_ALT_PATH,
                     IBV_QP_ACCESS_FLAGS, IBV_QP_PATH_MIG_STATE, IBV_QP_MIN_RNR_TIMER]
        - name: a change of attributes alone
          fallback: "0"
          when: "!(mask & IBV_QP_STATE) && (attr->qp_state == IBV_QPS_RESET || !known(made(qp,
            qp_state)) || made(qp, qp_state) == attr->qp_state)"
          optional: [IBV_QP_CUR_STATE, IBV_QP_ACCESS_FLAGS, IBV_QP_PKEY_INDEX, IBV_QP_PORT,
                     IBV_QP_QKEY, IBV_QP_ALT_PATH, IBV_QP_MIN_RNR_TIMER, IBV_QP_PATH_MIG_STATE,
                     IBV_QP_RATE_LIMIT]

        # What the kernel's table does not cover.
        - name: a driver's own QP
          when: (known(made(qp, qp_type)) || called(create-driver-qp)) &&
            made(qp, qp_type) > IBV_QPT_XRC_RECV
          any: true
        - name: no move of a QP
          when: "0"
          optional: [IBV_QP_CAP] # for its name in messages
