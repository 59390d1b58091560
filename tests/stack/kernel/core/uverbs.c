#include "core.h"

enum {
    UVERBS_ACCESS_READ,
    UVERBS_ACCESS_DESTROY,
};

struct uverbs_object_def;

struct uverbs_obj_type_class {
    int (*destroy_hw)(const struct uverbs_object_def *object, struct ib_device *device);
};

struct uverbs_obj_idr_type {
    const struct uverbs_obj_type_class *type_class;
    int (*destroy_object)(struct ib_device *device);
};

struct uverbs_object_def {
    unsigned short id;
    const struct uverbs_obj_idr_type *type;
};

struct uverbs_attr_def {
    unsigned short obj_type, access;
};

struct uverbs_method_def {
    unsigned short id;
    const struct uverbs_attr_def *const *attrs;
    int (*handler)(struct ib_device *device);
};

struct uapi_definition {
    struct {
        unsigned short command_num;
    } write;
    int (*func_write)(struct ib_device *device);
};

const struct uverbs_object_def *find_object(int id);

static int destroy_idr_object(const struct uverbs_object_def *object, struct ib_device *device)
{
    return object->type->destroy_object(device);
}

const struct uverbs_obj_type_class idr_class = {.destroy_hw = destroy_idr_object};

static int uobj_destroy(const struct uverbs_object_def *object, struct ib_device *device)
{
    return object->type->type_class->destroy_hw(object, device);
}

#define uobj_perform_destroy(id, device) uobj_destroy(find_object(id), device)

static int free_qp(struct ib_device *device)
{
    return device->ops.destroy_qp(device);
}

static int free_cq(struct ib_device *device)
{
    return device->ops.destroy_cq(device);
}

#define OBJECT(name, function)                       \
    const struct uverbs_object_def object_##name = { \
        name, &(const struct uverbs_obj_idr_type){&idr_class, function}}

OBJECT(UVERBS_OBJECT_QP, free_qp);
OBJECT(UVERBS_OBJECT_CQ, free_cq);

#define HANDLER(name) handler_##name
#define METHOD(name, function, object, mode)                      \
    static const struct uverbs_attr_def *const attrs_##name[] = { \
        &(const struct uverbs_attr_def){object, mode}};           \
    const struct uverbs_method_def method_##name = {name, attrs_##name, function}

static int HANDLER(UVERBS_METHOD_QP_CREATE)(struct ib_device *device)
{
    return ib_create_qp_user(device);
}

static int do_nothing(struct ib_device *device)
{
    return 0;
}

METHOD(UVERBS_METHOD_QP_CREATE, HANDLER(UVERBS_METHOD_QP_CREATE), UVERBS_OBJECT_CQ,
       UVERBS_ACCESS_READ);
METHOD(UVERBS_METHOD_QP_DESTROY, do_nothing, UVERBS_OBJECT_QP, UVERBS_ACCESS_DESTROY);
METHOD(UVERBS_METHOD_CQ_DESTROY, do_nothing, UVERBS_OBJECT_CQ, UVERBS_ACCESS_DESTROY);

int ib_uverbs_run_method(const struct uverbs_method_def *method, struct ib_device *device)
{
    int (*handler)(struct ib_device *device) = method->handler;

    if (method->attrs[0]->access == UVERBS_ACCESS_DESTROY)
        uobj_destroy(find_object(method->attrs[0]->obj_type), device);
    return handler(device);
}

static int write_create_qp(struct ib_device *device)
{
    return ib_create_qp_user(device);
}

static int write_ex_create_qp(struct ib_device *device)
{
    return ib_create_qp_user(device);
}

static int write_destroy_cq(struct ib_device *device)
{
    return uobj_perform_destroy(UVERBS_OBJECT_CQ, device);
}

static int write_query_port(struct ib_device *device)
{
    return device->ops.query_port(device);
}

static int write_post_send(struct ib_device *device)
{
    return device->ops.post_send(device);
}

const struct uapi_definition write_commands[] = {
    {{IB_USER_VERBS_CMD_CREATE_QP}, write_create_qp},
    {{IB_USER_VERBS_EX_CMD_CREATE_QP}, write_ex_create_qp},
    {{IB_USER_VERBS_CMD_DESTROY_CQ}, write_destroy_cq},
    {{IB_USER_VERBS_CMD_QUERY_PORT}, write_query_port},
    {{IB_USER_VERBS_CMD_POST_SEND}, write_post_send},
};

int ib_uverbs_async_event_read(struct ib_device *device)
{
    return 0;
}
