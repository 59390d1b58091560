/* What the front page says of the site and of each tree. It names no folder of this machine, since
 * sites get published. */
#include "webui/provenance.h"

#include <regex.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/git.h"
#include "base/languages.h"
#include "query/status.h"
#include "webui/page.h"

enum {
    LARGEST_BUILD_FILE = 4 << 20,
    MOST_FOLDERS = 12,
};

/* The first group of the first match; or NULL. */
static const char *find_in_file(const char *path, const char *pattern, struct arena *arena)
{
    struct strbuf text = {0};
    struct error missing;
    regex_t compiled;
    regmatch_t match[2];
    const char *found = NULL;
    if (file_read(path, LARGEST_BUILD_FILE, &text, &missing) &&
        regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) == 0) {
        if (regexec(&compiled, strbuf_text(&text), COUNT_OF(match), match, 0) == 0)
            found = arena_strndup(arena, text.data + match[1].rm_so,
                                  (size_t)(match[1].rm_eo - match[1].rm_so));
        regfree(&compiled);
    }
    strbuf_free(&text);
    return found;
}

static const char *kernel_version(const char *makefile, struct arena *arena)
{
    static const char *const variables[] = {"VERSION", "PATCHLEVEL", "SUBLEVEL", "EXTRAVERSION"};
    const char *parts[COUNT_OF(variables)];
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        parts[i] =
            find_in_file(makefile, arena_printf(arena, "^%s = *([^ \r]*)", variables[i]), arena);
        if (!parts[i])
            return NULL;
    }
    return arena_printf(arena, "%s.%s.%s%s", parts[0], parts[1], parts[2], parts[3]);
}

const char *version_of_tree(const struct query_tree *tree, struct arena *arena)
{
    const char *cmake = path_join(arena, tree->root, "CMakeLists.txt");
    const char *version = kernel_version(path_join(arena, tree->root, "Makefile"), arena);
    if (!version)
        version = find_in_file(cmake, "^set\\(PACKAGE_VERSION \"([0-9][^\"$]*)\"", arena);
    return version ? version : find_in_file(cmake, "^project *\\(.* VERSION ([0-9][0-9.]*)", arena);
}

static void put_term(struct page *page, const char *term)
{
    strbuf_printf(page->html, "<dt>%s</dt><dd>", term);
}

static void put_counted(struct page *page, size_t count, const char *noun)
{
    put_count(page, count);
    strbuf_printf(page->html, " %s%s", noun, count == 1 ? "" : "s");
}

static void put_commit(struct page *page, const struct query_tree *tree)
{
    struct writer *writer = page->writer;
    struct error none;
    struct git git = {tree->root, &writer->scratch, &none};
    const char *commit = git_has_folder(&git) ? git_commit_id(&git, "HEAD") : NULL;
    git_difference_vec differences = {0};
    if (commit && git_differences(&git, commit, &differences)) {
        size_t edited = 0;
        VEC_EACH (difference, &differences)
            edited += query_file_at(writer->query, tree->name, difference->path) != NULL;
        put_term(page, "Commit");
        strbuf_printf(page->html, "<code>%.12s</code>", commit);
        if (edited) {
            put_html(page, ", with changes to ");
            put_counted(page, edited, "file");
        }
        put_html(page, "</dd>\n");
    }
    git_close(&git);
}

/* Compiled sources that lie together. */
struct cluster {
    const char *path;     /* of the first */
    size_t key_length;    /* of the start by which they belong together */
    size_t shared_length; /* of the deepest folder that holds them all */
    size_t count;
};

typedef VEC(struct cluster) cluster_vec;

/* Of the path's first folders, with the last slash. */
static size_t length_of_folders(const char *path, size_t depth)
{
    const char *end = path;
    for (; depth && strchr(end, '/'); depth--)
        end = strchr(end, '/') + 1;
    return (size_t)(end - path);
}

static void add_to_cluster(cluster_vec *clusters, const char *path, size_t depth,
                           struct arena *arena)
{
    const size_t length = length_of_folders(path, depth);
    VEC_EACH (cluster, clusters)
        if (cluster->key_length == length && !strncmp(cluster->path, path, length)) {
            while (cluster->shared_length &&
                   (cluster->path[cluster->shared_length - 1] != '/' ||
                    strncmp(cluster->path, path, cluster->shared_length) != 0))
                cluster->shared_length--;
            cluster->count++;
            return;
        }
    VEC_PUSH_IN(arena, clusters,
                (struct cluster){path, length, length_of_folders(path, SIZE_MAX), 1});
}

static cluster_vec clusters_of(struct writer *writer, const struct site_tree *tree, size_t depth)
{
    cluster_vec clusters = {0};
    VEC_EACH (file, &writer->catalog->files)
        if (file->tree == tree && file->page && file->is_compiled && is_source_file(file->path))
            add_to_cluster(&clusters, file->path, depth, &writer->scratch);
    return clusters;
}

static void put_scope(struct page *page, const struct site_tree *tree,
                      const struct tree_status *status)
{
    cluster_vec clusters = clusters_of(page->writer, tree, 2);
    if (clusters.count > MOST_FOLDERS)
        clusters = clusters_of(page->writer, tree, 1);
    put_term(page, "Scope");
    put_counted(page, (size_t)status->units, "compiled file");
    VEC_EACH (cluster, &clusters) {
        put_html(page, clusters.count == 1 ? "" : cluster == clusters.items ? ": " : ", ");
        if (clusters.count > 1)
            put_count(page, cluster->count);
        if (cluster->shared_length) {
            put_html(page, " in <code>");
            put_text_of(page, cluster->path, cluster->shared_length);
            put_html(page, "</code>");
        } else if (clusters.count > 1) {
            put_html(page, " at the top");
        }
    }
    if (status->units_with_errors) {
        put_html(page, "; ");
        put_count(page, (size_t)status->units_with_errors);
        put_html(page, " with errors");
    }
    put_html(page, ". Other code is not seen, and may call what is here.</dd>\n");
}

void put_provenance(struct page *page, const struct site_tree *tree)
{
    struct query *query = page->writer->query;
    const struct query_tree *indexed = query_tree(query, tree->id);
    const struct tree_status status = query_status(query, indexed);
    const char *version = version_of_tree(indexed, &page->writer->scratch);
    put_html(page, "<dl class=\"provenance\">");
    if (version) {
        put_term(page, "Version");
        put_text(page, version);
        put_html(page, "</dd>\n");
    }
    put_commit(page, indexed);
    put_scope(page, tree, &status);
    put_html(page, "</dl>\n");
}

/* The day alone, so that a second run has nothing to write. */
void put_making(struct page *page)
{
    const struct site_request *request = page->writer->request;
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    const time_t now = fixed && *fixed ? (time_t)strtoll(fixed, NULL, 10) : time(NULL);
    struct tm parts;
    char day[32] = "?";
    if (gmtime_r(&now, &parts))
        strftime(day, sizeof day, "%Y-%m-%d", &parts);
    strbuf_printf(
        page->html,
        "<p class=\"about\" id=\"making\">Made on <time>%s</time> (UTC) by rdmaxref %s.</p>\n", day,
        request->program_version);
    if (request->is_behind_sources)
        put_html(page,
                 "<p class=\"notice\">The sources had changed since they were indexed. The "
                 "pages show the indexed text; the versions and commits below may be later.</p>\n");
}
