applies_to: kernel
rules:
  - id: netlink-length-unchecked
    summary: a number is read from a nested netlink attribute of unknown length
    contract: >-
      A policy checks only the attributes that it parses. One that is found by walking a nest can be
      empty.
    advice: >-
      Compare nla_len() with the size of the number first.
    wrong: |
      nla_for_each_nested(entry, table, left)
              index = nla_get_u32(entry);
    right: |
      nla_for_each_nested(entry, table, left) {
              if (nla_len(entry) != sizeof(u32))
                      return -EINVAL;
              index = nla_get_u32(entry);
    checker: typestate
    settings:
      states: [walked]
      steps:
        - {calls: [nla_data, nla_next], object: result, to: walked}
        - {calls: [nla_len], object: arg0, to: start}
        - calls: [nla_get_u8, nla_get_u16, nla_get_u32, nla_get_u64, nla_get_s32, nla_get_be16,
                  nla_get_be32]
          object: arg0
          from: walked
          report: "'{call}' reads from an attribute whose length nothing has checked"
