/* Files that the program carries: the schema, rules/ and the site's CSS and JavaScript. */
#ifndef BASE_ASSETS_H
#define BASE_ASSETS_H

struct asset {
    const char *path; /* as in the repository: "db/schema.sql" */
    const char *text; /* NUL-terminated */
    const char *end;
};

/* Sorted by path; the last row's path is NULL. */
extern const struct asset assets[];

/* NULL if there is none. */
const struct asset *asset_find(const char *path);

#endif
