#include "db/format.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/assets.h"
#include "db/checksums.h"
#include "db/derived.h"
#include "db/symbols.h"

enum {
    APPLICATION_ID = 0x52584631,
    APPLICATION_ID_OFFSET = 68
};

bool db_is_ours(const char *path, struct error *err)
{
    static const char ID[4] = {'R', 'X', 'F', '1'};
    unsigned char page[PAGE_SIZE] = {0};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return error_errno(err, "%s", path);
    bool is_read = pread(fd, page, sizeof page, 0) > 0;
    close(fd);

    /* The checksum vouches for a file whose id itself is damaged. */
    bool has_id = memcmp(page + APPLICATION_ID_OFFSET, ID, sizeof ID) == 0;
    memcpy(page + APPLICATION_ID_OFFSET, ID, sizeof ID);
    return (is_read && (has_id || page_is_sound(page, 1))) ||
           error_set(err, "%s is not an rdmaxref database", path);
}

int db_format_version(struct db *db, struct error *err)
{
    int64_t application = db_scalar(db, "PRAGMA application_id", "");
    int64_t version = db_scalar(db, "PRAGMA user_version", "");
    if (application == APPLICATION_ID && version > DB_FORMAT_VERSION)
        return error_set(err,
                         "%s has format version %lld, which is newer than this rdmaxref reads (%d):"
                         " upgrade rdmaxref, or index into another file with --db",
                         db_path(db), (long long)version, DB_FORMAT_VERSION);
    if (application != APPLICATION_ID || version < 1 || (version > 1 && !db_has_checksums(db)))
        db_note_damage(db);
    return db_ok(db, err) ? (int)version : 0;
}

void db_format_create(struct db *db)
{
    db_script(db, asset_find("db/schema.sql")->text);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        db_run(db, "INSERT INTO kind VALUES (?, ?)", "is", kind, symbol_kind_names[kind]);
    for (int role = 0; role < ROLE_COUNT; role++)
        db_run(db, "INSERT INTO role VALUES (?, ?)", "is", role, ref_role_names[role]);
    derived_reset(db);
}
