#include "app/rl-export-text.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <math.h>

char *rl_export_dup_caption(const RlFigureSize *size) {
    const double width_in = size->width / 96, height_in = size->height / 96;
    return g_strdup_printf(
        _("%g × %g in · %g × %g mm · %ld × %ld pixels"), round(width_in * 100) / 100,
        round(height_in * 100) / 100, round(width_in * 254) / 10, round(height_in * 254) / 10,
        lround(size->width * (size->dpi / 96)), lround(size->height * (size->dpi / 96)));
}

char *rl_export_dup_sentence(const char *message) {
    GString *sentence = g_string_new(NULL);
    g_string_append_unichar(sentence, g_unichar_totitle(g_utf8_get_char(message)));
    return g_string_free(g_string_append(sentence, g_utf8_next_char(message)), FALSE);
}

char *rl_export_dup_name(const RlViewState *state, const char *suffix) {
    GString *name = g_string_new(NULL);
    for (guint r = 0; r < state->n_runs; r++) {
        g_autofree char *stem = rl_view_state_dup_run_name(state, r);
        char *dot = strrchr(stem, '.');
        if (dot && dot != stem && !strchr(dot, '/'))
            *dot = '\0';
        /* Two names of 30 characters stay within a file name's 255 bytes. */
        g_autofree char *part = rl_text_dup_short(g_strdelimit(stem, "/", '-'), 30);
        g_string_append_printf(name, "%s%s", r > 0 ? "-vs-" : "", part);
    }
    return g_string_free(g_string_append(name, suffix), FALSE);
}

static void append_word(GString *command, const char *word) {
    g_autofree char *shown = rl_text_dup_display(word);
    g_string_append_c(command, ' ');
    if (*word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/")]) {
        g_string_append(command, word);
    } else if (strcmp(shown, word) == 0) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append(command, quoted);
    } else {
        /* Control bytes and stray bytes cannot be shown or copied, but a shell reads our escapes.
         */
        g_autoptr(GString) escaped = g_string_new(NULL);
        rl_text_append_escaped(escaped, word, -1);
        g_string_replace(escaped, "'", "\\'", 0);
        g_string_append_printf(command, "$'%s'", escaped->str);
    }
}

static void append_option(GString *command, const char *option, const char *value) {
    append_word(command, option);
    append_word(command, value);
}

char *rl_export_dup_command(const char *view_path, const char *output_path,
                            const RlFigureOptions *options) {
    RlFigureSize size = {0};
    rl_figure_size_parse(&size, options->size, options->dpi, NULL);
    char dpi[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GString) parts = g_string_new(NULL);
    for (guint i = 0; rl_figure_part_names[i]; i++)
        if (options->parts & 1U << i)
            g_string_append_printf(parts, "%s%s", parts->len ? "," : "", rl_figure_part_names[i]);
    g_autofree char *view = g_canonicalize_filename(view_path, NULL);

    GString *command = g_string_new("rankline export");
    append_word(command, view);
    append_option(command, "-o", output_path);
    append_option(command, "--size", options->size);
    append_option(command, "--dpi", g_ascii_formatd(dpi, sizeof dpi, "%.10g", size.dpi));
    append_option(command, "--theme", rl_scheme_names[options->scheme]);
    append_option(command, "--parts", parts->len ? parts->str : "none");
    if (options->title && options->parts & RL_PART_TITLE)
        append_option(command, "--title", options->title);
    return g_string_free(command, FALSE);
}
