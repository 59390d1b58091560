# What `returns`, `explain`, `guards` and `refs` know beyond rules/api/. A name can be a glob.

# These give the address of errno.
errno: [__errno_location]
# The headers whose macros are error numbers.
errno_headers: ["*/errno.h", "*/errno-base.h"]

# These change the object that an argument points to, and the analysis reads their bodies. What
# memcpy() and its like write is in rules/api/.
changes:
  arg0: ["atomic_*", "atomic64_*", "__atomic_*", "__sync_*", "refcount_*", "kref_*", xchg, cmpxchg,
         cmpxchg64, try_cmpxchg, smp_store_release, bitmap_zero, bitmap_fill, bitmap_set,
         bitmap_clear, bitmap_copy, bitmap_and, bitmap_or, bitmap_andnot, memset_startat, bzero,
         ether_addr_copy, eth_zero_addr, "be*_add_cpu", "le*_add_cpu"]
  arg1: ["*set_bit", "*clear_bit", "*change_bit", "*set_bit_lock", "*clear_bit_unlock",
         "*assign_bit", "atomic*_add", "atomic*_sub", "atomic*_and", "atomic*_or", "atomic*_xor",
         "atomic*_andnot", "atomic*_add_return", "atomic*_sub_return", "atomic*_fetch_add",
         "atomic*_fetch_sub", "atomic*_sub_and_test", refcount_add, refcount_sub_and_test]
  except: ["*_read", "*_read_acquire", "*_load", "*_load_n", "*_load_explicit", "*find_*"]

# These free an object too, besides those with the role `frees`; and these set a lock up, besides
# those that do `set-up`.
frees: [kmem_cache_free, mempool_free, kvfree_call_rcu, devm_kfree]
sets_up: [pthread_mutex_init, pthread_spin_init, pthread_rwlock_init, spin_lock_init, mutex_init]

# A number in a log is an error number if it is negative and its argument has such a name. In user
# space, so is a positive one of `errno`.
logged_errors: [err, error, errno, ret, retval, rc, rv, res, result, status, "*_err", "*_ret"]

# These turn a pointer into an error number, or back.
error_makers: [PTR_ERR, ERR_PTR, PTR_ERR_OR_ZERO]
