/* Just enough of a kernel's RDMA interface for the tests beside this folder. */
#ifndef RDMA_H
#define RDMA_H

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef unsigned long size_t;
typedef u16 __le16;
typedef u32 __le32, __be32;

#define NULL ((void *)0)
#define ENOMEM 12
#define EFAULT 14
#define EINVAL 22
#define PAGE_SIZE 4096
#define be32_to_cpu(x) __builtin_bswap32((u32)(x))
#define le32_to_cpu(x) ((u32)(x))
#define le16_to_cpu(x) ((u16)(x))

#define get_user(x, pointer)                                                   \
	({                                                                     \
		int __ret_gu;                                                  \
		unsigned long __val_gu;                                        \
		asm volatile("" : "=r"(__ret_gu), "=r"(__val_gu) : "r"(pointer)); \
		(x) = (__typeof__(*(pointer)))__val_gu;                        \
		__ret_gu;                                                      \
	})

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
void *kmalloc(size_t size, unsigned flags);
void kfree(const void *memory);
int printk(const char *format, ...);

struct ib_device;
struct ib_cq;
struct ib_qp;
struct ib_mr;
struct ib_wc;
struct scatterlist;

struct ib_udata {
	size_t inlen, outlen;
};

int ib_copy_from_udata(void *to, struct ib_udata *udata, size_t size);
int ib_copy_to_udata(struct ib_udata *udata, void *from, size_t size);

enum dma_data_direction { DMA_BIDIRECTIONAL, DMA_TO_DEVICE, DMA_FROM_DEVICE };

u64 ib_dma_map_single(struct ib_device *, void *, size_t, enum dma_data_direction);
void ib_dma_unmap_single(struct ib_device *, u64, size_t, enum dma_data_direction);
void ib_dma_sync_single_for_cpu(struct ib_device *, u64, size_t, enum dma_data_direction);
int ib_dma_mapping_error(struct ib_device *, u64);
int ib_dma_map_sg(struct ib_device *, struct scatterlist *, int, enum dma_data_direction);
void ib_dma_unmap_sg(struct ib_device *, struct scatterlist *, int, enum dma_data_direction);
int ib_map_mr_sg(struct ib_mr *, struct scatterlist *, int, unsigned *, unsigned);

struct ib_cqe {
	void (*done)(struct ib_cq *cq, struct ib_wc *wc);
};

enum ib_wc_status { IB_WC_SUCCESS, IB_WC_LOC_LEN_ERR, IB_WC_WR_FLUSH_ERR };
enum ib_wc_opcode { IB_WC_SEND, IB_WC_RECV = 128 };

struct ib_wc {
	struct ib_cqe *wr_cqe;
	enum ib_wc_status status;
	enum ib_wc_opcode opcode;
	u32 byte_len;
	union {
		__be32 imm_data;
		u32 invalidate_rkey;
	} ex;
};

struct ib_sge {
	u64 addr;
	u32 length;
};

struct ib_send_wr {
	struct ib_sge *sg_list;
};

int ib_post_send(struct ib_qp *qp, const struct ib_send_wr *wr, const struct ib_send_wr **bad);
int ib_poll_cq(struct ib_cq *cq, int count, struct ib_wc *wc);

struct rdma_conn_param {
	const void *private_data;
	u8 private_data_len;
};

#endif
