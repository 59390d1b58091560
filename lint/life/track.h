/* Following resources along the paths of one function, and into the callees that matter.
 *
 * Each creation splits the path into success and failure. The object's state is a mark on its
 * value, so it follows copies through members, parameters and results. An object that was made
 * outside the run is first seen when it is released. */
#ifndef LINT_LIFE_TRACK_H
#define LINT_LIFE_TRACK_H

#include "ir/walk.h"
#include "lint/life/api.h"

struct life {
    struct lint *lint;
    struct life_api api;
};

/* What a function's result says. */
enum ending {
    ENDING_ZERO,
    ENDING_POSITIVE,
    ENDING_SUCCESS,
    ENDING_FAILURE,
    ENDING_UNKNOWN,
    ENDING_COUNT
};

/* An instruction or a block's exit, within the calls that lead to it. */
struct spot {
    const struct frame *frame;
    struct ir_pos pos;
    const struct ir_insn *insn; /* or NULL */
    const struct step *trace;
};

/* A place that creates, as reached by one chain of calls. */
struct site {
    uint32_t index;
    const struct life_call *call; /* NULL for an offer */
    const struct life_kind *kind;
    struct spot spot;
    uint64_t key;                 /* the same in every run, whatever the chain */
    VEC(struct spot) settlements; /* where some path releases, stores or hands over its objects */
    bool is_released, is_released_wrongly;
    /* Sets of endings of the run's own body, as bits. */
    unsigned released_at, kept_at;
};

enum object_state {
    OBJECT_LIVE = 1,
    OBJECT_FAILED, /* its creation did */
    OBJECT_RELEASED,
    OBJECT_SETTLED, /* released or taken over, and nothing more is known */
};

enum object_flag {
    FLAG_TESTED = 1 << 0,
    FLAG_MISTESTED = 1 << 1, /* by a test that its way of failing passes */
    FLAG_ESCAPED = 1 << 2,
    FLAG_COUNTED = 1 << 3,
    FLAG_OFFERED = 1 << 4,
    FLAG_REFUSED = 1 << 5,
    FLAG_MOVED = 1 << 6,         /* a cursor has advanced from it */
    FLAG_EARLIER_ROUND = 1 << 7, /* released before a loop came round */
    FLAG_PART = 1 << 8,          /* memory that went with another object */
    FLAG_STRAY = 1 << 10,        /* an event that is known not to be about the expected object */
    FLAG_BLOCKING = 1 << 9,      /* something that it uses has been released */
};

/* Immutable lists, shared between paths. */
struct holder {
    const struct holder *next;
    struct value address;
};

struct escape {
    const struct escape *next;
    const struct ir_insn *call;
    struct value container; /* none if the object itself was given */
    bool may_release;
};

struct key_list {
    const struct key_list *next;
    uint64_t key;
};

/* A way to a value: from `base` through members, whose names give `route`. */
struct link {
    value_id base;
    uint64_t route;
    bool is_direct; /* through one member */
    uint64_t owner; /* then, a hash of the name of its struct; or 0 */
    bool is_local;  /* the base is a variable */
};

typedef VEC(struct link) link_vec;
typedef VEC(struct value) value_vec;

/* What does not keep paths apart. When they join, that of one of them goes on. */
struct history {
    const char *name;
    uint32_t name_depth; /* of the frame that gave the name */
    const struct ir_type *type;
    struct spot created, tested, released;
    value_vec uses;
    struct value host, channel;
    struct value status; /* of its release */
    const struct holder *holders;
    const struct escape *escapes;
    const struct key_list *left_by; /* the callees that returned with it */
    link_vec links;                 /* as they were at its release */
    struct spot blocked;            /* the release of something that it uses */
    const char *blocked_name;
    const struct life_kind *blocked_kind;
    const struct ir_local *variable, *counter;
    bool is_cookie; /* stored as a number or a `void *` */
    bool is_stored_by_root;
    bool is_in_array; /* at an index that varies */
    bool is_copied;   /* into a second variable */
};

struct object {
    struct value value;
    enum object_state state;
    unsigned flags;
    const struct life_kind *kind;
    struct site *site; /* NULL if it was made outside the run */
    struct history history;
};

/* About the path as a whole. */
enum path_flag {
    PATH_EXCUSED = 1,  /* a release failed, or a defensive branch was taken: leaks do not count */
    PATH_OBSCURED = 2, /* code that was not followed may have filled in members */
    PATH_REBOUND = 4,  /* some object no longer uses what it was made with */
};

struct suspect;

struct track {
    struct domain_run domain;
    struct task *task;
    const struct life_api *api;
    struct arena *arena;
    bool is_called, is_handed_out; /* the run's function: by name, and as an argument */
    VEC(struct site *) sites;
    struct map site_at;  /* by spot_key() */
    struct map untested; /* untested_call() by instruction */
    struct map traits;   /* by body */
    VEC(struct section) exits;
    struct section possible; /* clauses that hold on some path, which may not reach an exit */
    struct doubt doubt;      /* about the verdicts that are begun now */
    VEC(struct suspect *) suspects;
    VEC(struct build *) builds;
    uint64_t edges; /* taken so far, by all paths */
    bool has_events, has_dropped_paths, has_dropped_exits;
    unsigned endings, endings_after_failure;
};

/* objects.c: marks. */

bool object_at(const struct track *track, const struct path *path, struct value value,
               struct object *out);
/* The object that the pointer points into. */
bool object_under(const struct track *track, const struct path *path, struct value pointer,
                  struct object *out);
/* Steps through the objects, from a zeroed `cursor`. They may be changed meanwhile. */
bool object_next(const struct track *track, const struct path *path, struct mark *cursor,
                 struct object *out);
#define EACH_OBJECT(object, track, path) \
    for (struct mark object##_at = {0}; object_next(track, path, &object##_at, &(object));)
void object_put(struct path *path, const struct object *object);
void object_forget(struct path *path, struct value value);
/* Adds to its history; the caller puts it. */
void object_escape(struct path *path, struct object *object, struct escape escape);
/* Somebody else answers for it from here on. */
void object_settle(struct track *track, struct path *path, struct object *object);
/* It has no handle of its own. */
bool object_is_on_host(const struct object *object);
/* "the queue pair 'ctx->qp'". */
const char *object_title(const struct track *track, const struct object *object);

/* False after a join with a path whose objects differ, or after memory was forgotten wholesale:
 * such a path may have lost what explains its objects' states. */
bool path_is_exact(const struct path *path);
bool path_has_flag(const struct path *path, enum path_flag flag);
/* Until the current frame returns, what is released depends on a count of references. */
void path_set_counting(struct path *path, bool is_counting);
bool path_is_counting(const struct path *path);
void path_add_flag(struct path *path, enum path_flag flag);
bool memory_is_freed(const struct path *path, struct value root);
void memory_set_freed(struct path *path, struct value root);
uint64_t merge_marks(void *context, uint32_t slot, uint64_t a, uint64_t b);

/* `variant` tells apart the creations of one summary. */
struct site *site_at(struct track *track, struct spot spot, const struct life_call *call,
                     const struct life_kind *kind, uint64_t variant);

void site_settled_at(struct track *track, struct site *site, struct spot spot);

/* operands.c */

bool operand_location(struct path *path, const struct call_event *event,
                      const struct life_operand *operand, struct location *out);
/* None if the call lacks it. */
struct value operand_value(struct path *path, const struct call_event *event,
                           const struct life_operand *operand);
/* NULL if the call lacks it. */
const struct ir_type *operand_type(struct path *path, const struct call_event *event,
                                   const struct life_operand *operand);
/* As the user wrote it; NULL if it has no name. */
const char *operand_text(const struct track *track, const struct path *path,
                         const struct call_event *event, const struct life_operand *operand);
/* The name of the function, or of its macro, as the user wrote it. */
const char *call_name(const struct ir_call *call);
void clear_members(struct path *path, struct value object, const struct ir_type *type,
                   const string_vec *members);

/* spots.c: positions, and findings at them. */

struct spot spot_of(const struct path *path, const struct ir_insn *insn, struct ir_pos pos);
/* Equal for frames that the same chain of calls leads to. */
uint64_t frame_key(const struct frame *frame);
uint64_t spot_key(struct spot spot);
/* Likewise, and the same in every run, for facts. */
uint64_t lasting_key(struct spot spot);
/* The call in `frame` that leads to the spot, or the spot itself; false if it lies elsewhere. */
bool spot_seen_from(struct spot spot, const struct frame *frame, struct spot *out);
/* The spot, or the call that leads to it, in the innermost function that also leads to `other`. */
struct spot spot_beside(struct spot spot, struct spot other);
bool spot_lies_in_loop(struct spot spot, const struct frame *frame, const struct ir_block *head,
                       const struct ir_block *latch);
struct code_place spot_place(struct spot spot);
const struct ir_block *block_of(const struct ir_body *body, const struct ir_insn *insn);
/* One flag for each block: it leads to `target` without passing `barrier`, which may be NULL. */
void mark_blocks_leading_to(const struct ir_body *body, const struct ir_block *target,
                            const struct ir_block *barrier, bool *flags);

/* False if no rule is on for the fault, or if this run has already had it at that spot. */
bool verdict_begin(struct track *track, struct verdict *verdict, enum life_fault fault,
                   const struct life_kind *kind, struct spot spot, uint64_t variant);
/* Adds the way from `*since` to the spot, and a step there; moves `*since`. */
void verdict_step(struct track *track, struct verdict *verdict, const struct step **since,
                  struct spot spot, const char *text);
/* The step that says where the object came from, if the run saw that. */
void verdict_step_created(struct track *track, struct verdict *verdict, const struct step **since,
                          const struct object *object);
/* True if the spot is reached whenever its function is, but for tests of `pointer` and of the
 * parameters for NULL, and of the results of calls. `pointer` is a member's name, or NULL. */
bool spot_is_unconditional(const struct track *track, struct spot spot, const char *pointer);

/* holders.c: where objects are kept. */

enum reach {
    REACH_LOST,
    REACH_KEPT,     /* in memory that outlives the frame */
    REACH_RETURNED, /* in or behind the frame's result */
};

/* Who can still get at the object when `frame` returns `result`; with no frame, right now. */
enum reach object_reach(const struct track *track, struct path *path, const struct object *object,
                        const struct frame *frame, struct value result);
/* True if it is stored in what `pointer` points to, or in what that points to. */
bool object_is_behind(const struct path *path, const struct object *object, struct value pointer);
bool object_is_in_global(const struct track *track, const struct path *path,
                         const struct object *object);
/* Adds to its history, unless the address is a local's; the caller puts it. */
void object_add_holder(struct path *path, struct object *object, struct value address);
/* Notes a store of an object, or of memory that may come to hold one. */
void holders_on_store(struct track *track, struct path *path, const struct access_event *event);
/* If it is a new allocation, others may now know of it; that holds on all paths. */
void memory_share(struct track *track, struct path *path, struct value pointer);
/* True if the way to the lvalue has an index that varies. */
bool is_element(const struct ir_expr *lvalue);
/* Identifies the memory that an address lies in; all globals are one. */
value_id container_of_address(const struct path *path, struct value address);
uint64_t member_route(uint64_t below, const struct ir_field *field);
link_vec links_to(const struct track *track, const struct path *path, struct value value);

/* create.c */

/* Each is false, and ends the path, if the result cannot be that. */
bool assume_failure(struct path *path, enum failure fails, struct value result);
bool assume_success(struct path *path, enum failure fails, struct value result);
/* The site creates again: what it made before is judged, and no longer followed. */
void forget_earlier_rounds(struct track *track, struct path *path, const struct site *site);
/* What is over, and can no longer be named, would keep paths apart. */
void forget_unreachable(struct track *track, struct path *path);
/* A loop comes round: what it has made and is done with is no longer followed. */
void forget_finished(struct track *track, struct path *path, const struct ir_block *head,
                     const struct ir_block *latch);
void create_object(struct track *track, struct path *path, const struct call_event *event,
                   const struct life_call *call);

/* release.c */

void release_object(struct track *track, struct path *path, const struct call_event *event,
                    const struct life_call *call);
/* Without a look at the other arguments. */
void release_operand(struct track *track, struct path *path, const struct call_event *event,
                     const struct life_call *call);
void release_mark(struct track *track, struct path *path, struct spot spot, struct object *object);
/* A release whose status has shown that it failed is undone. */
void release_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                     uint32_t edge, bool is_back);
void release_memory(struct track *track, struct path *path, const struct call_event *event);
void hand_over(struct track *track, struct path *path, const struct call_event *event,
               const struct life_call *call);

/* misuse.c: objects that are missing or gone. */

enum use {
    USE_DEREFERENCE,
    USE_ARGUMENT,
    USE_OPTIONAL, /* an argument that may be NULL */
    USE_RELEASE,
};

/* False if it was a fault, after which the path has ended. */
bool check_use(struct track *track, struct path *path, struct value pointer, enum use use,
               struct spot spot);
/* For the operand of a release; likewise. */
bool check_released(struct track *track, struct path *path, const struct object *object,
                    const struct life_call *call, struct spot spot);
/* Reports the second release of an object, or that of one whose creation failed. */
void report_misuse(struct track *track, const struct object *object, enum use use,
                   struct spot spot);
void misuse_on_read(struct track *track, struct path *path, const struct access_event *event);
void misuse_after_error_test(struct track *track, struct path *path,
                             const struct call_event *event);
void misuse_on_return(struct track *track, struct path *path, struct value result);

/* order.c */

/* False if the call works on something that has gone; the path has then ended. */
bool order_check_hosts(struct track *track, struct path *path, const struct call_event *event,
                       const struct life_call *call);
void order_on_release(struct track *track, struct path *path, const struct object *released,
                      struct spot spot);
/* The object was still there when something that it uses was released; `later` may be NULL. */
void report_blocking(struct track *track, const struct object *user, const struct spot *later);

/* members.c: what one function builds, and another destroys. */

void members_learn_object(struct track *track, struct path *path, const struct object *object);
void members_on_release(struct track *track, struct path *path, const struct object *released);
/* The fact that what `user` leads to uses what `used` leads to, from one base. */
uint64_t fact_uses(const struct link *user, const struct link *used);
/* The fact that the program was seen to store a new object there. */
uint64_t fact_filled(const struct link *link);
/* The fact that a function releases several objects of the kind. */
uint64_t fact_several(const struct ir_body *body, const struct life_kind *kind);
/* The fact that the use of this untested result has been reported. */
uint64_t fact_noticed(const struct object *object);
/* The fact that a caller deals with the object after the function has ended so. */
uint64_t fact_left(const struct object *object, const struct ir_body *body, enum ending ending);
/* The fact that a caller which may clean up what is `left` was not followed there. */
uint64_t fact_uncovered(uint64_t left);
/* The fact that on some path, what the link leads to goes before the release at `spot`. */
uint64_t fact_goes_first(const struct link *link, struct spot spot);
/* The fact that some channel serves several objects. */
uint64_t fact_shared_channel(const struct life_kind *kind);

/* teardown.c */

/* The run's own body returns, and has not failed. */
void teardown_on_success(struct track *track, struct path *path);
void teardown_on_release(struct track *track, struct path *path, const struct life_call *call,
                         const struct object *released);
void teardown_on_free(struct track *track, struct path *path, struct value memory,
                      struct spot spot);
/* The members that hold an object now. */
link_vec teardown_present(struct track *track, struct path *path);
/* After the run: the facts that a destructor needs a member which is not among those. */
key_vec teardown_obstacles(struct track *track, const link_vec *present);
/* After the run, and after all runs. */
void teardown_conclude(struct track *track);
void teardown_finish(struct life *life);

/* events.c */

/* True if the call has been dealt with: its kind is released by number. */
bool release_counted(struct track *track, struct path *path, const struct call_event *event,
                     const struct life_call *call);
/* A call that is given the address of a counter is taken to count. */
void events_before_call(struct track *track, struct path *path, const struct call_event *event);
void events_on_store(struct track *track, struct path *path, const struct access_event *event);
void report_held_event(struct track *track, const struct object *event, const struct spot *later);
void events_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                    uint32_t edge, struct value tested);
/* Before `released` goes: is one of its events still held? */
void events_check_held(struct track *track, struct path *path, const struct object *released);
/* Before an event goes: has what it is about gone already? */
void events_check_late(struct track *track, struct path *path, const struct call_event *event,
                       const struct life_call *call);

/* offers.c */

void offers_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                    struct value tested);
void answer_offer(struct track *track, struct path *path, const struct call_event *event,
                  const struct life_call *call);
/* True if the record is known to hold an offer of this kind. */
bool is_offer(struct path *path, const struct life_kind *kind, struct value record);

/* leaks.c */

enum ending ending_of(const struct track *track, const struct path *path, struct value result);
void leaks_on_return(struct track *track, struct path *path, const struct ir_block *block,
                     struct value result);
/* Its site creates again. */
void leaks_on_repeat(struct track *track, struct path *path, const struct object *earlier);
/* It has been released or taken over, which clears those who left it to their callers. */
void leaks_on_settled(struct track *track, const struct path *path, const struct object *object);

/* judge.c */

/* After the run. */
void leaks_judge(struct track *track);

/* consistency.c */

void consistency_on_store(struct track *track, const struct ir_expr *lvalue);
/* Notes a branch on something that the run knows nothing about. */
void consistency_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                         struct value tested);
bool is_unknown_branch(const struct track *track, const struct step *step);
/* True if such a branch, since `cause`, stands right before the spot and could have avoided it.
 * A test of another pointer for NULL may be left out. */
bool has_unknown_guard(const struct track *track, struct spot spot, struct spot cause,
                       bool counts_pointers);
/* False if the path has found one unchanged setting to be both true and false. */
bool trace_is_consistent(const struct track *track, const struct step *trace);

/* blame.c */

/* The jump or return that took the path past the object's release. `exit` is where it ended.
 * It has no frame if the path was cleaning up, and skipped the release for an unknown reason. */
struct spot blame_leak(const struct track *track, const struct object *object, struct spot exit,
                       bool is_repeat, bool is_failure);

/* calls.c */

enum call_action before_call(void *context, struct path *path, const struct call_event *event);
void after_call(void *context, struct path *path, const struct call_event *event);

/* traits.c: what the text of a function says. */

struct traits {
    kind_set own_releases;
    kind_set releases;    /* also through its callees */
    bool uses_api;        /* or looks at an offer */
    bool drops_reference; /* and so may release anything, if only later */
    bool dispatches;      /* it calls through a pointer */
    bool takes_count;     /* it releases a number of resources that is no constant */
};

NEVER_NULL const struct traits *traits_of(struct track *track, const struct ir_body *body);
void life_survey(void *self, struct task *task);
/* For a member or a global; otherwise 0. */
uint64_t counter_key(const struct ir_expr *lvalue);
/* Likewise, for what the first argument is the address of. */
uint64_t addressed_counter(const struct ir_call *call);
/* True if it may count resources. */
bool is_counter(const struct track *track, uint64_t key);
bool sets_counter(const struct track *track, const struct ir_body *body);

/* results.c */

/* Adds to the section how the run's function fails, and fills in `untested`. */
void results_infer(struct track *track);
/* The stand-in for a call of the program's own function whose failure the run's function does not
 * seem to test in the right way; otherwise NULL. */
const struct life_call *untested_call(const struct track *track, const struct ir_insn *insn);

/* summary.c: the typestate section of a function's summary. */

/* What a call that was not followed can do, besides what it certainly does. */
struct powers {
    kind_set creates, releases;
    bool is_unknown, drops_reference;
};

/* `section` may be NULL in these two. */
void summary_add_powers(const struct track *track, const struct section *section, unsigned results,
                        struct powers *powers);
/* True if stepping into its function would show more. */
bool summary_has_details(const struct section *section);
/* The run's function does what a callee may, where that is not followed. */
void summary_inherit(struct track *track, const struct section *callee, unsigned results);
/* Before a call of the API that is no creation. */
void summary_on_api_call(struct track *track, struct path *path, const struct call_event *event,
                         const struct life_call *call);
void summary_on_offer(struct track *track, struct path *path, const struct object *offer);
void summary_on_return(struct track *track, struct path *path, struct value result);
void summary_finish(struct track *track);
typedef void unfollowed_hook(struct track *track, struct path *path, const struct call_event *event,
                             unsigned results);
/* Splits the path by the callee's outcomes. On each, `go_on` sees to what is uncertain, and then
 * all else is done. */
void summary_apply(struct track *track, struct path *path, const struct call_event *event,
                   const struct section *callee, unfollowed_hook *go_on);

#endif
