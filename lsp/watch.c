#include "lsp/watch.h"

#include <errno.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/file.h"
#include "workspace/survey.h"

static const uint32_t EVENTS = IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;

bool watch_folder(struct watch *watch, const char *folder, struct error *err)
{
    if (watch->fd < 0)
        watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    int number = watch->fd < 0 ? -1 : inotify_add_watch(watch->fd, folder, EVENTS);
    if (number < 0)
        return errno == ENOENT ||
               error_errno(err,
                           "after a change from outside, run 'rdmaxref index': cannot watch %s",
                           folder);
    struct map_entry *entry = map_entry(&watch->folders, number);
    free(entry->value);
    entry->value = xstrdup(folder);
    return true;
}

static bool is_news(struct watch *watch, const struct inotify_event *event)
{
    const char *folder = map_get(&watch->folders, event->wd);

    if (!folder || !event->len)
        return event->mask & IN_Q_OVERFLOW;
    if (!(event->mask & IN_ISDIR))
        return bears_on_index(event->name);

    struct arena arena = {0};
    struct error ignored;
    const char *path = path_join(&arena, folder, event->name);
    bool counts = event->name[0] != '.' && !path_below(path, watch->ignored_folder);
    if (counts && event->mask & (IN_CREATE | IN_MOVED_TO))
        watch_folder(watch, path, &ignored);
    arena_free(&arena);
    return counts;
}

bool watch_has_news(struct watch *watch)
{
    alignas(struct inotify_event) char events[16 << 10];
    bool has_news = false;

    for (ssize_t length; watch->fd >= 0 && (length = read(watch->fd, events, sizeof events)) > 0;)
        for (const char *next = events; next < events + length;) {
            const struct inotify_event *event = (const void *)next;
            has_news |= is_news(watch, event);
            next += sizeof *event + event->len;
        }
    return has_news;
}

void watch_close(struct watch *watch)
{
    MAP_EACH (entry, &watch->folders)
        free(entry->value);
    map_free(&watch->folders);
    if (watch->fd >= 0)
        close(watch->fd);
}
