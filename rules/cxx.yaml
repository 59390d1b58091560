# The C++ standard library, which `index` does not read but lowers by this description. Names go
# without template arguments. Whatever is not listed here becomes a call by its name, and
# rules/api/cxx.yaml says what that does.
namespaces: [std, __gnu_cxx]

classes:
  - names: [std::unique_ptr]
    is: sole-owner
    methods: &owner
      {get: get, "operator->": get, "operator*": dereference, "operator[]": element,
       operator bool: test, release: release, reset: reset, swap: swap, "operator=": assign}
  - {names: [std::shared_ptr], is: shared-owner, methods: *owner}
  - {names: [std::default_delete], is: deleter}
  - names: [std::optional]
    is: optional
    methods: {value: dereference, "operator*": dereference, "operator->": get, has_value: test,
              operator bool: test, reset: reset, emplace: reset, swap: swap, "operator=": assign}

  # `locks` are the methods of the mutex that take it, release it and try to take it.
  - {names: [std::lock_guard, std::scoped_lock], is: guard, locks: [lock, unlock, try_lock]}
  - names: [std::unique_lock]
    is: movable-guard
    locks: [lock, unlock, try_lock]
    methods: &guard
      {lock: lock, unlock: unlock, try_lock: try-lock, try_lock_for: try-lock,
       try_lock_until: try-lock, owns_lock: test, operator bool: test, mutex: get,
       release: release, swap: swap}
  - names: [std::shared_lock]
    is: movable-guard
    locks: [lock_shared, unlock_shared, try_lock_shared]
    methods: *guard
  - {names: [std::adopt_lock_t], is: adopt-tag}
  - {names: [std::defer_lock_t], is: defer-tag}
  - {names: [std::nullopt_t, std::in_place_t], is: empty-tag}

  - names: [std::vector, std::deque, std::list, std::queue, std::stack]
    is: sequence
    methods: {"operator[]": element, at: element, front: dereference, back: last, top: last,
              data: get, push_back: append, emplace_back: append, push: append,
              push_front: insert, emplace_front: insert, begin: iterate, cbegin: iterate}
  - names: [std::map, std::unordered_map]
    is: map
    methods: {"operator[]": element, at: element, begin: iterate, cbegin: iterate, find: iterate}
  - names: [std::array]
    is: array
    methods: {"operator[]": element, at: element, front: dereference, data: get, begin: get}
  - {names: [std::pair], is: pair}
  - names: [__gnu_cxx::__normal_iterator, std::_Rb_tree_iterator, std::_Rb_tree_const_iterator,
            std::__detail::_Node_iterator, std::__detail::_Node_const_iterator,
            std::_List_iterator, std::_List_const_iterator, std::__wrap_iter, std::__map_iterator,
            std::__hash_map_iterator]
    is: iterator
    methods: {"operator->": get, "operator*": dereference, "operator++": advance,
              "operator--": advance}

  - names: [std::function]
    is: function
    methods: {"operator()": call, operator bool: test, swap: swap, "operator=": assign}

functions:
  std::move: same
  std::forward: same
  std::as_const: same
  std::addressof: address
  std::swap: swap
  std::exchange: exchange
  std::min: least
  std::max: greatest
  std::make_unique: make
  std::make_shared: make
  std::make_pair: construct
  std::make_optional: construct
  std::operator==: equal
  std::operator!=: unequal
  std::__detail::operator==: equal
  std::__detail::operator!=: unequal
  __gnu_cxx::operator==: equal
  __gnu_cxx::operator!=: unequal
  std::lock: lock

# The call by which a guard or `std::lock` takes one of several mutexes, in no fixed order.
lock_in_any_order: std::lock
