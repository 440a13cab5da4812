#include "app/rl-application.h"

#include "app/rl-popovers.h"
#include "app/rl-tooltips.h"
#include "app/rl-window-saved.h"
#include "base/rl-error.h"
#include "config.h"
#include "formats/rl-mapping.h"

#include <glib/gi18n.h>

static void on_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                     gpointer application) {
    adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                          "Rankline", "application-icon", RL_APP_ID, "version", RL_VERSION,
                          "comments", _("See where the time went in a parallel program"),
                          "license-type", GTK_LICENSE_MIT_X11, NULL);
}

GApplication *rl_application_new(void) {
    static const GActionEntry actions[] = {{.name = "about", .activate = on_about}};
    rl_mapping_survive_faults();
    AdwApplication *application = adw_application_new(RL_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    g_signal_connect(application, "startup", G_CALLBACK(rl_tooltips_guard), NULL);
    g_signal_connect(application, "startup", G_CALLBACK(rl_popovers_guard), NULL);
    return G_APPLICATION(application);
}

static void on_activate(GtkApplication *application, const RlRequest *request) {
    RlWindow *window = rl_window_new(application);
    gtk_window_present(GTK_WINDOW(window));
    if (request)
        rl_window_start(window, request);
    else
        rl_window_refuse_many_files(window);
}

gboolean rl_application_run(const RlRequest *request, GError **error) {
    gtk_disable_setlocale();
    if (!gtk_init_check()) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                            _("there is no display for the window; “rankline --help” lists the "
                              "commands that need none"));
        return FALSE;
    }
    g_set_application_name("Rankline");
    g_autoptr(GApplication) application = rl_application_new();
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), (gpointer)request);
    return g_application_run(application, 0, NULL) == 0;
}
