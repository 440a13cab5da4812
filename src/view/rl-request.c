#include "view/rl-request.h"

#include "base/rl-error.h"

#include <glib/gi18n.h>

gboolean rl_request_apply(const RlRequest *request, RlView *view, GError **error) {
    rl_view_set_filter(view, request->filter);
    if (request->notes)
        rl_view_set_notes(view, request->notes);
    const RlRange whole = rl_view_state_get_whole(rl_view_get_state(view));
    const RlRange range = {
        request->range.from_ns == RL_RANGE_ALL.from_ns ? whole.from_ns : request->range.from_ns,
        request->range.to_ns == RL_RANGE_ALL.to_ns ? whole.to_ns : request->range.to_ns};
    if (range.from_ns < range.to_ns && range.from_ns < whole.to_ns && range.to_ns > whole.from_ns) {
        rl_view_set_range(view, range);
        return TRUE;
    }
    g_autofree char *from = rl_time_dup_moment(whole.from_ns, (whole.to_ns - whole.from_ns) / 1000);
    g_autofree char *to = rl_time_dup_moment(whole.to_ns, (whole.to_ns - whole.from_ns) / 1000);
    g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                _("the range is empty; there is something to show from %s to %s"), from, to);
    return FALSE;
}
