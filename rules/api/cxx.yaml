# What the calls do that rules/cxx.yaml leaves as calls. A method's object is arg0. A lambda is passed
# as its function, followed by the address of what it captured.
applies_to: user

functions:
  - names: [operator new]
    allocates: {size: arg0}
    returns: valid
    units: {arg0: byte}
    effect: none
  - names: [operator new nothrow]
    allocates: {size: arg0}
    effect: none
  - names: [operator delete]
    effect: none
    role: frees

  - names: [std::mutex::lock, std::timed_mutex::lock]
    locks: {acquire: mutex, arg: arg0}
    effect: none
  - names: [std::lock]
    locks: {acquire: mutex, arg: arg0, try: true}
    effect: none
  - names: [std::mutex::try_lock, "std::timed_mutex::try_lock*"]
    locks: {acquire: mutex, arg: arg0, when: nonzero, try: true}
    effect: none
  - names: [std::mutex::unlock, std::timed_mutex::unlock]
    locks: {release: mutex, arg: arg0}
    effect: none
  - names: [std::shared_mutex::lock, std::shared_timed_mutex::lock]
    locks: {acquire: rwlock, arg: arg0}
    effect: none
  - names: [std::shared_mutex::lock_shared, std::shared_timed_mutex::lock_shared]
    locks: {acquire: rwlock, arg: arg0, shared: true}
    effect: none
  - names: [std::shared_mutex::try_lock, std::shared_timed_mutex::try_lock,
            std::shared_timed_mutex::try_lock_for, std::shared_timed_mutex::try_lock_until]
    locks: {acquire: rwlock, arg: arg0, when: nonzero, try: true}
    effect: none
  - names: [std::shared_mutex::try_lock_shared, "std::shared_timed_mutex::try_lock_shared*"]
    locks: {acquire: rwlock, arg: arg0, shared: true, when: nonzero, try: true}
    effect: none
  - names: ["std::shared_mutex::unlock*", "std::shared_timed_mutex::unlock*"]
    locks: {release: rwlock, arg: arg0}
    effect: none
  # A recursive mutex may be taken twice, which no kind of lock allows.
  - names: ["std::recursive_mutex::*", "std::recursive_timed_mutex::*", "std::this_thread::*",
            std::thread::join]
    effect: shared
  - names: ["std::condition_variable*::notify_*", std::thread::joinable, std::thread::detach]
    effect: none
  - names: [std::condition_variable::wait, std::condition_variable_any::wait]
    calls_back: {arg: arg2, context: caller}
    effect: shared
  - names: ["std::condition_variable*::wait_for", "std::condition_variable*::wait_until"]
    calls_back: {arg: arg3, context: caller}
    effect: shared

  - names: [std::thread::thread, std::jthread::jthread]
    calls_back: {arg: arg1, context: process}
  - names: [std::call_once]
    calls_back: {arg: arg1, context: caller}
  - names: [std::for_each, std::find_if, std::count_if, std::remove_if, std::any_of, std::all_of,
            std::none_of, std::sort]
    calls_back: {arg: arg2, context: caller}

  # Text, time, numbers and positions: they keep nothing that they are given.
  - names: ["std::basic_string*::*", "std::basic_*stream::*", "std::basic_ios::*", "std::ios_base::*",
            "std::chrono::*", "std::numeric_limits::*", "std::atomic*::load", "std::atomic*::fetch_*",
            "std::atomic*::operator *", "std::atomic_flag::*", "std::__atomic_base::*",
            "std::*_error::*", "std::exception::*", "std::invalid_argument::*",
            "std::out_of_range::*", "std::*iterator*::operator*", "__gnu_cxx::*operator*",
            "std::__detail::operator*", "std::operator*", std::to_string, "std::sto[ildfu]*",
            std::getline, std::setw, std::setfill, std::setprecision, std::abs, std::distance]
    effect: args
  - names: ["std::*::size", "std::*::empty", "std::*::length", "std::*::capacity", "std::*::count",
            "std::*::begin", "std::*::end", "std::*::cbegin", "std::*::cend", "std::*::find",
            "std::*::contains", "std::*::c_str", "std::*::use_count", "std::*::operator<<",
            "std::operator<<"]
    effect: none
  - names: ["std::__atomic_base::fetch_sub", "std::__atomic_base::operator--"]
    role: drops_reference
  - names: [std::terminate]
    never_returns: true
