#include "daemon/journal/journal_state.h"

void journal_note_gap(struct journal *journal, uint64_t sequence, int64_t since)
{
    journal->hole = sequence > journal->hole ? sequence : journal->hole;
    if (sequence <= journal->checkpointed)
        return;
    if (journal->lost <= journal->checkpointed) {
        journal->gaps++;
        journal->gap_since = journal->written > journal->synced ? journal->unsynced_since : since;
    }
    journal->lost = sequence > journal->lost ? sequence : journal->lost;
}

journal_file journal_next_file(struct journal *journal, journal_file_kind kind)
{
    return (journal_file){kind, journal->world_hash, ++journal->last_file_number};
}

void journal_remove_old_files(struct journal *journal, uint64_t checkpointed)
{
    uint32_t kept = 0;
    ARRAY_EACH (each, journal->files) {
        if (each->last_sequence > checkpointed)
            journal->files.items[kept++] = *each;
        else if (each->is_inherited && journal->def.sets_files_aside)
            journal_set_file_aside(journal->def.folder, each->file);
        else if (!journal->def.keep_file ||
                 !journal->def.keep_file(journal->def.context, each->file, each->last_sequence))
            journal_remove_file(journal->def.folder, each->file);
    }
    journal->files.count = kept;
}

void journal_report_hole(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    uint64_t hole = journal->hole;
    pthread_mutex_unlock(&journal->lock);
    if (hole > journal->reported_hole && journal->def.note_hole)
        journal->def.note_hole(journal->def.context, hole);
    journal->reported_hole = hole;
}
