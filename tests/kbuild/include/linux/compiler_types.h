#define __must_check __attribute__((warn_unused_result))
