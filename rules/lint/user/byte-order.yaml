applies_to: user
rules:
  - id: byte-order
    summary: a big-endian value meets a host value without conversion
    contract: >-
      Immediate data, GUIDs, GIDs, P_Keys, ports and the numbers in path records are big-endian.
      LIDs in port and address attributes, QP numbers, PSNs, keys and addresses are in host order.
      Immediate data may stay unconverted if both ends treat it as an opaque token, and is a note
      unless some code nearby converts it. The ports of socket addresses are a note too, and so is a
      value that is only printed. Hashes and checksums may take any order.
    advice: Convert it with be32toh, htobe32 or their like.
    wrong: |
      credits += wc.imm_data;
    right: |
      credits += be32toh(wc.imm_data);
    checker: byte-order
    settings:
      big_types: [__be16, __be32, __be64]
      # Older headers gave these plain types.
      big_members: [ibv_wc.imm_data, ibv_send_wr.imm_data, ibv_device_attr.node_guid,
                    ibv_device_attr.sys_image_guid, ibv_gid.global.subnet_prefix,
                    ibv_gid.global.interface_id, sockaddr_in.sin_port, sockaddr_in6.sin6_port]
      mild_members: [sockaddr_in.sin_port, sockaddr_in6.sin6_port]
      host_members: [ibv_port_attr.lid, ibv_port_attr.sm_lid, ibv_ah_attr.dlid, ibv_wc.slid,
                     ibv_wc.byte_len, ibv_wc.qp_num, ibv_wc.src_qp, ibv_wc.invalidated_rkey,
                     ibv_qp.qp_num, ibv_qp_attr.dest_qp_num, ibv_qp_attr.rq_psn, ibv_qp_attr.sq_psn,
                     ibv_qp_attr.qkey, ibv_global_route.flow_label, ibv_mr.lkey, ibv_mr.rkey,
                     ibv_sge.addr, ibv_sge.length, ibv_sge.lkey, ibv_send_wr.invalidate_rkey,
                     ibv_send_wr.wr.rdma.rkey, ibv_send_wr.wr.rdma.remote_addr,
                     ibv_send_wr.wr.atomic.rkey, ibv_send_wr.wr.atomic.remote_addr,
                     ibv_send_wr.wr.ud.remote_qpn, ibv_send_wr.wr.ud.remote_qkey]
      big_arguments: {ibv_wr_send_imm: arg1, ibv_wr_rdma_write_imm: arg3, ibv_query_pkey: arg3,
                      ibv_get_pkey_index: arg2}
      host_arguments: {ibv_attach_mcast: arg2, ibv_detach_mcast: arg2, rdma_post_read: arg7,
                       rdma_post_write: arg7, rdma_post_ud_send: arg7, ibv_wr_rdma_read: arg1,
                       ibv_wr_rdma_write: arg1}
      swaps: [htonl, htons, ntohl, ntohs, htonll, ntohll, __bswap_16, __bswap_32, __bswap_64,
              __fswab16, __fswab32, __fswab64]
      sent_if: {member: ibv_send_wr.opcode, is: [IBV_WR_SEND_WITH_IMM, IBV_WR_RDMA_WRITE_WITH_IMM]}
      tokens: [ibv_wc.imm_data, ibv_send_wr.imm_data]
      token_calls: [ibv_wc_read_imm_data, ibv_wr_send_imm, ibv_wr_rdma_write_imm]
