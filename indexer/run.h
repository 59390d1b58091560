/* One tree on its way into the index: what the stages of index_tree() share. */
#ifndef INDEXER_RUN_H
#define INDEXER_RUN_H

#include "indexer/cache.h"
#include "indexer/indexer.h"
#include "indexer/naming.h"
#include "indexer/pch/plan.h"

struct run_unit {
    const struct unit_command *command;
    int64_t key; /* of its file and flags */
    struct outcome outcome;
    bool needs_parse;
    /* The precompiled header to parse it with: one that is built, or else one to wait for. */
    int64_t pch_key;
    struct pch *planned;
};

struct run {
    const struct tree_request *request;
    const struct index_options *options;
    const char *work_folder, *pch_folder;
    struct project project;
    struct tree_naming naming;
    struct cache cache;
    VEC(struct run_unit) units;
    struct map current_pchs;
    struct arena *arena;
    struct index_report *report;
};

/* pch/choose.c: sets the waiting units' `pch_key` or `planned`, and returns the plan. */
pch_vec choose_pchs(struct run *run);
/* Removes the precompiled headers that no unit uses, and has the cache keep the others. */
void sweep_pchs(struct run *run);
/* schedule.c: gives each unit that needs it an outcome. */
bool parse_units(struct run *run, struct error *err);
/* publish/publish.c: makes the tree's rows those of the outcomes. */
bool publish_tree(struct run *run, struct db *db, struct error *err);

#endif
