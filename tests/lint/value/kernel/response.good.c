/* Every byte of a response is written before user space gets it. */
#include "rdma.h"

struct created {
	u32 number;
	u32 reserved;
};

struct padded {
	u32 number;
	u64 offset;
};

static void describe(struct created *response, u32 number)
{
	response->number = number;
	response->reserved = 0;
}

int answer_create(struct ib_udata *udata, u32 number)
{
	struct created response;

	describe(&response, number);
	return ib_copy_to_udata(udata, &response, sizeof(response));
}

int answer_map(struct ib_udata *udata, u32 number, u64 offset)
{
	struct padded response;

	memset(&response, 0, sizeof(response));
	response.number = number;
	response.offset = offset;
	return ib_copy_to_udata(udata, &response, udata->outlen < 16 ? udata->outlen : 16);
}

int answer_old(struct ib_udata *udata, u32 number)
{
	struct created response;

	response.number = number;
	return ib_copy_to_udata(udata, &response, sizeof(response) - sizeof(response.reserved));
}
