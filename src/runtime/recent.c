/* A short list in order of use. */
#include "runtime/recent.h"

#include "runtime/process.h"

static void make_newest(weft_recent *recent, weft_entry *entry)
{
    entry->older = recent->newest;
    recent->newest = weft_retain(entry);
}

static weft_entry *find_locked(weft_recent *recent, const void *key)
{
    for (weft_entry **link = &recent->newest; *link; link = &(*link)->older) {
        weft_entry *entry = *link;
        if (recent->matches(entry, key)) {
            *link = entry->older;
            make_newest(recent, entry);
            return entry;
        }
    }
    return NULL;
}

/* Detaches the entries past the first `kept`. */
static weft_entry *cut_locked(weft_recent *recent, int kept)
{
    weft_entry **link = &recent->newest;
    for (; *link && kept > 0; kept--)
        link = &(*link)->older;
    weft_entry *rest = *link;
    *link = NULL;
    return rest;
}

static void release_all(weft_entry *entry)
{
    while (entry) {
        weft_entry *older = entry->older;
        weft_release(entry);
        entry = older;
    }
}

void *weft_recent_find(weft_recent *recent, const void *key)
{
    weft_lock();
    weft_entry *found = find_locked(recent, key);
    weft_unlock();
    return found;
}

void *weft_recent_add(weft_recent *recent, const void *key, void *entry)
{
    weft_lock();
    weft_entry *found = find_locked(recent, key);
    if (!found)
        make_newest(recent, entry);
    weft_entry *forgotten = cut_locked(recent, recent->capacity);
    weft_unlock();
    release_all(forgotten);
    if (!found)
        return entry;
    weft_release(entry);
    return found;
}

void weft_recent_clear(weft_recent *recent)
{
    weft_lock();
    weft_entry *forgotten = cut_locked(recent, 0);
    weft_unlock();
    release_all(forgotten);
}
