#include "daemon/inspect/decision.h"

#include "core/base/text.h"
#include "daemon/inspect/find_agent.h"

enum { MOST_TEXT_BYTES = 1024 };

json_t *json_of_decision(const live_world *world, const agent_note *note)
{
    span text = note->text;
    if (text.size > MOST_TEXT_BYTES)
        text.size = text_valid_length(text.bytes, MOST_TEXT_BYTES);
    json_t *fields = json_pack("{so ss ss%}", "at", json_of_seconds(world->header.driver_left_at), "kind",
                               note_kind_names[note->kind], "text", text.bytes, text.size);
    if (note->kind == NOTE_KEY)
        fields = json_joined(fields, json_pack("{ss%}", "by", note->author.bytes, note->author.size));
    return json_stamped(world, fields);
}
