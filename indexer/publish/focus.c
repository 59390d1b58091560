/* Which files of a tree with a focus are analysed: those that some unit reads which lies in the
 * focus, or uses what is defined there. The latter bring the locks that callers hold. */
#include <string.h>

#include "base/file.h"
#include "indexer/publish/files.h"

void mark_focus(const struct project *project, const tree_file_vec *files)
{
    VEC_EACH (file, files)
        VEC_EACH (path, &project->focus)
            (*file)->is_in_focus |= path_below(*path, (*file)->location) != NULL;
}

enum unit_role {
    BEYOND,
    USER,
    IN_FOCUS
};

static size_t find_roles(const struct run *run, const tree_file_vec *files, unsigned char *roles)
{
    size_t chosen = 0;
    VEC_EACH (each, files) {
        const struct tree_file *file = *each;
        if (!file->is_in_focus && !file->uses_focus)
            continue;
        VEC_EACH (reader, &file->readers)
            if (!strcmp(run->units.items[*reader].command->path, file->location)) {
                roles[*reader] = file->is_in_focus ? IN_FOCUS : USER;
                chosen++;
            }
    }
    return chosen;
}

void mark_unanalysed(struct run *run, const tree_file_vec *files)
{
    if (!run->project.has_focus)
        return;
    unsigned char *roles = ARENA_ARRAY(run->arena, unsigned char, run->units.count);
    /* Half the kernel uses a focus such as mm/. */
    enum unit_role least = find_roles(run, files, roles) > large_tree_units() ? IN_FOCUS : USER;
    for (size_t i = 0; i < run->units.count; i++)
        run->report->units_unanalysed += roles[i] < least;
    VEC_EACH (each, files) {
        struct tree_file *file = *each;
        file->is_unanalysed = file->readers.count > 0;
        for (size_t i = 0; i < file->readers.count && file->is_unanalysed; i++)
            file->is_unanalysed = roles[file->readers.items[i]] < least;
    }
}
