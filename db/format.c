#include "db/format.h"

#include <stdio.h>
#include <string.h>

#include "base/strbuf.h"
#include "db/symbols.h"

enum {
    APPLICATION_ID = 0x52584631
};

int db_format_version(struct db *db, int newest, struct error *err)
{
    int64_t application = db_scalar(db, "PRAGMA application_id", "");
    int64_t version = db_scalar(db, "PRAGMA user_version", "");
    if (!db_ok(db, err))
        return 0;
    if (application != APPLICATION_ID || version < 1)
        return error_set(err, "%s is not an rdmaxref database", db_path(db));
    if (version > newest)
        return error_set(err,
                         "%s has format version %lld, which is newer than this rdmaxref reads (%d):"
                         " upgrade rdmaxref, or index into another file with --db",
                         db_path(db), (long long)version, newest);
    return (int)version;
}

void db_format_create(struct db *db)
{
    for (const struct asset *asset = assets; asset->path; asset++)
        if (starts_with(asset->path, "db/schema"))
            db_script(db, asset->text);
    for (int role = 0; role < ROLE_COUNT; role++)
        db_run(db, "INSERT INTO role VALUES (?, ?)", "is", role, ref_role_names[role]);
}

static bool migrate_to(struct db *db, int version, const struct asset *scripts, struct error *err)
{
    char text[64];
    snprintf(text, sizeof text, "db/migrations/%d.sql", version);
    while (scripts->path && strcmp(scripts->path, text) != 0)
        scripts++;
    if (!scripts->path)
        return error_set(err, "%s: no migration leads to format version %d", db_path(db), version);

    db_script(db, scripts->text);
    snprintf(text, sizeof text, "PRAGMA user_version = %d", version);
    db_script(db, text);
    return db_ok(db, err);
}

bool db_format_migrate(struct db *db, int target, const struct asset *scripts, struct error *err)
{
    int version = db_format_version(db, target, err);
    while (version && version < target)
        version = migrate_to(db, version + 1, scripts, err) ? version + 1 : 0;
    return version == target;
}
