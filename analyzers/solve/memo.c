#include "analyzers/solve/memo.h"

void memo_encode(struct strbuf *out, const struct memo *memo)
{
    const struct blob *first = &memo->plain.questions, *second = &memo->final.questions;
    const uint64_t hashes[] = {memo->plain.answers, memo->final.answers, memo->args_hash,
                               memo->summary_hash,  memo->callers_hash,  memo->entry_hash,
                               memo->basis_hash,    memo->links_hash,    memo->inherited_hash};

    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        put_varint(out, hashes[i]);
    put_blob(out, memo->locks.bytes, memo->locks.length);
    put_blob(out, first->bytes, first->length);
    if (!blob_equal(*first, *second))
        put_blob(out, second->bytes, second->length);
}

struct memo memo_decode(struct reader in)
{
    struct memo memo = {0};
    uint64_t *const hashes[] = {&memo.plain.answers, &memo.final.answers, &memo.args_hash,
                                &memo.summary_hash,  &memo.callers_hash,  &memo.entry_hash,
                                &memo.basis_hash,    &memo.links_hash,    &memo.inherited_hash};

    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        *hashes[i] = get_varint(&in);
    memo.locks.bytes = get_blob(&in, &memo.locks.length);
    memo.plain.questions.bytes = get_blob(&in, &memo.plain.questions.length);
    memo.final.questions = memo.plain.questions;
    if (in.next < in.end)
        memo.final.questions.bytes = get_blob(&in, &memo.final.questions.length);
    return in.damaged ? (struct memo){0} : memo;
}
