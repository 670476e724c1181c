#include "daemon/journal/spares.h"

enum {
    /* With so many stages filled, a journal is behind, and wants so many spares. */
    FILLED_WHEN_BEHIND = 3,
    SPARES_WHEN_BEHIND = 4,
    /* In a journal that keeps up, so many stay. Others stay only if they were used within this time. */
    KEPT_SPARES = 2,
    SPARE_MICROS = 20000000,
};

stage *spares_take(struct journal *journal, size_t size)
{
    for (uint32_t i = journal->spare.count; i--;) {
        stage *spare = journal->spare.items[i];
        if (stage_is_reusable(spare) && size <= spare->size - STAGE_START) {
            journal->spare.items[i] = journal->spare.items[--journal->spare.count];
            return spare;
        }
    }
    return NULL;
}

static const stage *last_filled(const struct journal *journal)
{
    return journal->filled.items[journal->filled.count - 1];
}

bool spares_are_short(const struct journal *journal)
{
    return journal->filled.count >= FILLED_WHEN_BEHIND && journal->spare.count < SPARES_WHEN_BEHIND &&
           !journal->is_closing && stage_is_reusable(last_filled(journal)) &&
           journal->staged_bytes + last_filled(journal)->size <= MOST_STAGED_BYTES;
}

void spares_discard(struct journal *journal, stage *unused)
{
    journal->staged_bytes -= unused->size;
    pthread_mutex_unlock(&journal->lock);
    stage_remove(unused, journal->def.folder);
    pthread_mutex_lock(&journal->lock);
}

/* A failure is not reported here. The world's thread does that, if it comes to need the stage. */
void spares_add(struct journal *journal, int64_t now)
{
    size_t size = last_filled(journal)->size;
    journal->staged_bytes += size;
    pthread_mutex_unlock(&journal->lock);
    stage *made = stage_create(journal->def.folder, journal_next_file(journal, FILE_STAGE), size, true, NULL);
    pthread_mutex_lock(&journal->lock);
    if (made && ARRAY_PUSH(journal->spare, made)) {
        made->filled_at = now;
        return;
    }
    journal->may_make_spare_at = now + RETRY_MICROS;
    if (made)
        spares_discard(journal, made);
    else
        journal->staged_bytes -= size;
}

void spares_review(struct journal *journal, bool keeps_up, int64_t now)
{
    /* They are out of the list meanwhile, since the world's thread could free them. */
    ARRAY(stage *) taken = {0};
    while (keeps_up && journal->spare.count && ARRAY_PUSH(taken, journal->spare.items[journal->spare.count - 1]))
        journal->spare.count--;
    /* Those that were used last come first here, and go back to the end, where they are taken first. */
    for (uint32_t i = taken.count; i--;) {
        stage *each = taken.items[i];
        pthread_mutex_unlock(&journal->lock);
        stage_look_for_file(each, journal->def.folder);
        pthread_mutex_lock(&journal->lock);
        bool is_wanted = i < KEPT_SPARES || now - each->filled_at < SPARE_MICROS;
        if (!stage_is_reusable(each) || !is_wanted || !ARRAY_PUSH(journal->spare, each))
            spares_discard(journal, each);
    }
    ARRAY_FREE(taken);
    journal->review_at = journal->spare.count > KEPT_SPARES ? now + SPARE_MICROS : 0;
}
