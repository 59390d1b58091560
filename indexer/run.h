/* One tree on its way into the index: what the stages of index_tree() share. */
#ifndef INDEXER_RUN_H
#define INDEXER_RUN_H

#include "indexer/cache.h"
#include "indexer/indexer.h"
#include "indexer/naming.h"
#include "indexer/pch/plan.h"
#include "indexer/places.h"

#define PCH_FOLDER "pch" /* in the folder of the cache */

struct run_unit {
    const struct unit_command *command;
    int64_t key; /* of its file and flags, wherever the tree lies */
    struct outcome outcome;
    bool needs_parse, is_parsed; /* the latter in this run */
    /* The precompiled header to parse it with: one that is built, or else one to wait for. */
    int64_t pch_key;
    struct pch *planned;
};

struct run {
    const struct tree_request *request;
    const struct index_options *options;
    const char *work_folder, *cache_folder, *pch_folder;
    struct project project;
    struct places places;
    struct tree_naming naming;
    struct cache cache;
    VEC(struct run_unit) units;
    struct map current_pchs;
    bool is_small_update; /* too few units are parsed to repay planning, or reading the claims */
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
