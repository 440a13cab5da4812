/* How a view is to be made into a figure, as the user chose it. A saved view stores it. */
#pragma once

#include <glib.h>

typedef enum { RL_SCHEME_LIGHT, RL_SCHEME_DARK, RL_SCHEME_GREY } RlScheme;

typedef enum {
    RL_PART_TITLE = 1 << 0,
    RL_PART_LEGEND = 1 << 1,
    RL_PART_OVERVIEW = 1 << 2,
    RL_PART_HEADLINE = 1 << 3,
    RL_PART_ATTRIBUTES = 1 << 4,
    RL_PART_CHANGES = 1 << 5,
    RL_PART_EFFICIENCY = 1 << 6,
    RL_PART_CAUSES = 1 << 7,
    RL_PARTS_USUAL = RL_PART_TITLE | RL_PART_LEGEND,
    RL_PARTS_OF_TWO_RUNS = RL_PART_HEADLINE | RL_PART_ATTRIBUTES | RL_PART_CHANGES,
} RlFigurePart;

/* The words for them in files and on the command line, in the order above and ended by NULL. */
extern const char *const rl_scheme_names[];
extern const char *const rl_figure_part_names[];

/* Owns its texts. */
typedef struct {
    char *size;  /* Such as "1600x900" or "3.5x2.5in"; NULL for the default. */
    char *dpi;   /* NULL for what suits the size. */
    char *title; /* NULL for a plain one. */
    RlScheme scheme;
    guint parts; /* RlFigurePart flags. */
} RlFigureOptions;

#define RL_FIGURE_OPTIONS_INIT ((RlFigureOptions){.parts = RL_PARTS_USUAL})

/* `to` must be initialised. */
void rl_figure_options_assign(RlFigureOptions *to, const RlFigureOptions *from);
void rl_figure_options_clear(RlFigureOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlFigureOptions, rl_figure_options_clear)

typedef struct {
    const char *name;  /* On the command line. */
    const char *title; /* Untranslated. */
    const char *size;  /* With no more than the usual parts. */
    const char *dpi;
    double overview_in, headline_in, first_table_in,
        second_table_in; /* What each adds in height. */
} RlFigurePreset;

enum { RL_N_FIGURE_PRESETS = 3 };
extern const RlFigurePreset rl_figure_presets[RL_N_FIGURE_PRESETS];

void rl_figure_options_set_preset(RlFigureOptions *options, guint preset);

/* The preset that the size and resolution amount to with these parts, or RL_N_FIGURE_PRESETS. */
guint rl_figure_options_find_preset(const RlFigureOptions *options);

/* The height of a preset follows the parts; any other size stays. */
void rl_figure_options_set_parts(RlFigureOptions *options, guint parts);

/* A size that has been read and found to be within the limits. */
typedef struct {
    double width, height; /* In logical pixels of 1/96 inch. */
    double dpi;
    gboolean is_physical; /* It was given in mm or inches, so the text is 8 pt. */
} RlFigureSize;

/* Reads "1600x900", "89x60mm" or "3.5inx2.5in"; either text may be NULL for the default. */
gboolean rl_figure_size_parse(RlFigureSize *figure, const char *size, const char *dpi,
                              GError **error);
