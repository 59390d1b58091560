# The direct verbs of mlx5, mlx4, EFA and MANA. Those that make a QP, CQ or WQ stand beside their
# plain forms, in user-rdma.yaml.
applies_to: user

functions:
  - names: [mlx5dv_create_mkey]
    fails: null-pointer
    creates: {kind: mkey, uses: [arg0->pd]}
  - {names: [mlx5dv_destroy_mkey], fails: errno-value, errno: usually, releases: mkey}
  - names: [mlx5dv_crypto_login_create]
    fails: null-pointer
    creates: {kind: login, uses: [arg0]}
  - {names: [mlx5dv_crypto_login_destroy], fails: errno-value, errno: usually, releases: login}
  - names: [mlx5dv_dek_create]
    fails: null-pointer
    creates: {kind: dek, uses: [arg0, arg1->pd]}
  - {names: [mlx5dv_dek_destroy], fails: errno-value, errno: usually, releases: dek}
  - names: [mlx5dv_create_flow_matcher]
    fails: null-pointer
    creates: {kind: flow-matcher, uses: [arg0]}
  - {names: [mlx5dv_destroy_flow_matcher], fails: errno-value, errno: usually,
     releases: flow-matcher}
  - names: [mlx5dv_create_steering_anchor]
    fails: null-pointer
    creates: {kind: anchor, uses: [arg0]}
  - {names: [mlx5dv_destroy_steering_anchor], fails: errno-value, errno: usually, releases: anchor}
  - names: [mlx5dv_devx_obj_create]
    fails: null-pointer
    creates: {kind: devx-object, uses: [arg0]}
  - {names: [mlx5dv_devx_obj_destroy], fails: errno-value, errno: usually, releases: devx-object}
  - names: [mlx5dv_devx_umem_reg, mlx5dv_devx_umem_reg_ex]
    fails: null-pointer
    creates: {kind: umem, uses: [arg0]}
  - {names: [mlx5dv_devx_umem_dereg], fails: errno-value, errno: usually, releases: umem}
  - names: [mlx5dv_devx_alloc_uar]
    fails: null-pointer
    creates: {kind: uar, uses: [arg0]}
  - {names: [mlx5dv_devx_free_uar], fails: never, errno: unset, releases: uar}
  - names: [mlx5dv_alloc_var]
    fails: null-pointer
    creates: {kind: var, uses: [arg0]}
  - {names: [mlx5dv_free_var], fails: never, errno: unset, releases: var}
  - names: [mlx5dv_devx_create_cmd_comp]
    fails: null-pointer
    creates: {kind: command-channel, uses: [arg0]}
  - {names: [mlx5dv_devx_destroy_cmd_comp], fails: never, errno: unset, releases: command-channel}
  - names: [mlx5dv_devx_create_event_channel]
    fails: null-pointer
    creates: {kind: devx-channel, uses: [arg0]}
  - {names: [mlx5dv_devx_destroy_event_channel], fails: never, errno: unset, releases: devx-channel}
  - names: [mlx5dv_devx_alloc_msi_vector]
    fails: null-pointer
    creates: {kind: msi-vector, uses: [arg0]}
  - {names: [mlx5dv_devx_free_msi_vector], fails: errno-value, errno: usually, releases: msi-vector}
  - names: [mlx5dv_devx_create_eq]
    fails: null-pointer
    creates: {kind: eq, uses: [arg0]}
  - {names: [mlx5dv_devx_destroy_eq], fails: errno-value, errno: usually, releases: eq}
  - names: [mlx5dv_pp_alloc]
    fails: null-pointer
    creates: {kind: pacing, uses: [arg0]}
  - {names: [mlx5dv_pp_free], fails: never, errno: unset, releases: pacing}
  - names: [mlx5dv_sched_node_create]
    fails: null-pointer
    creates: {kind: sched-node, uses: [arg0]}
  - {names: [mlx5dv_sched_node_destroy], fails: errno-value, errno: usually, releases: sched-node}
  - names: [mlx5dv_sched_leaf_create]
    fails: null-pointer
    creates: {kind: sched-leaf, uses: [arg0, "arg1->parent?"]}
  - {names: [mlx5dv_sched_leaf_destroy], fails: errno-value, errno: usually, releases: sched-leaf}
  - names: [mlx5dv_dr_domain_create]
    fails: null-pointer
    creates: {kind: dr-domain, uses: [arg0]}
  - {names: [mlx5dv_dr_domain_destroy], fails: errno-value, errno: usually, releases: dr-domain}
  - names: [mlx5dv_dr_table_create]
    fails: null-pointer
    creates: {kind: dr-table, uses: [arg0]}
  - {names: [mlx5dv_dr_table_destroy], fails: errno-value, errno: usually, releases: dr-table}
  - names: [mlx5dv_dr_matcher_create]
    fails: null-pointer
    creates: {kind: dr-matcher, uses: [arg0]}
  - {names: [mlx5dv_dr_matcher_destroy], fails: errno-value, errno: usually, releases: dr-matcher}
  - names: [mlx5dv_dr_rule_create]
    fails: null-pointer
    creates: {kind: dr-rule, uses: [arg0]}
  - {names: [mlx5dv_dr_rule_destroy], fails: errno-value, errno: usually, releases: dr-rule}
  - names: ["mlx5dv_dr_action_create_*"]
    fails: null-pointer
    creates: dr-action
  - {names: [mlx5dv_dr_action_destroy], fails: errno-value, errno: usually, releases: dr-action}
  - {names: [mlx5dv_alloc_dm], fails: null-pointer, creates: {kind: dm, uses: {context: arg0}}}
  - {names: [mlx5dv_create_flow], fails: null-pointer, creates: {kind: flow, uses: [arg0]}}
  - {names: [mlx5dv_get_vfio_device_list], fails: null-pointer, creates: device-list}
  - names: [mlx5dv_reserved_qpn_alloc]
    fails: errno-value
    errno: usually
    fills: arg1
    group: status
  - names: [mlx5dv_query_device, mlx4dv_query_device, efadv_query_device, efadv_query_ah,
            mlx5dv_dek_query, mlx5dv_get_clock_info]
    fails: errno-value
    errno: usually
    fills: arg1
    group: status
  - names: [mlx5dv_init_obj, mlx4dv_init_obj, manadv_init_obj, mlx5dv_query_port]
    fails: errno-value
    errno: usually
    group: status
  - names: [mlx5dv_reserved_qpn_dealloc, mlx5dv_devx_general_cmd, mlx5dv_devx_query_eqn,
            mlx5dv_devx_obj_query_async, mlx5dv_devx_obj_query, mlx5dv_devx_obj_modify,
            mlx5dv_devx_cq_query, mlx5dv_devx_cq_modify, mlx5dv_devx_qp_query,
            mlx5dv_devx_qp_modify, mlx5dv_devx_srq_query, mlx5dv_devx_srq_modify,
            mlx5dv_devx_wq_query, mlx5dv_devx_wq_modify, mlx5dv_devx_ind_tbl_query,
            mlx5dv_devx_ind_tbl_modify, mlx5dv_devx_subscribe_devx_event,
            mlx5dv_devx_subscribe_devx_event_fd, mlx5dv_crypto_login, mlx5dv_crypto_logout,
            mlx5dv_crypto_login_query, mlx5dv_crypto_login_query_state, mlx5dv_query_qp_lag_port,
            mlx5dv_modify_qp_lag_port, mlx5dv_modify_qp_udp_sport, mlx5dv_modify_qp_sched_elem,
            mlx5dv_sched_node_modify, mlx5dv_sched_leaf_modify, mlx5dv_dci_stream_id_reset,
            mlx5dv_map_ah_to_qp, mlx5dv_set_context_attr, mlx4dv_set_context_attr,
            manadv_set_context_attr]
    fails: errno-value
    errno: usually
